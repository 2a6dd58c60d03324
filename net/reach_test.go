package net

import (
	"errors"
	stdnet "net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
)

func TestReachStaysWithinItsBudgetOverManySilentAddresses(t *testing.T) {
	t.Parallel()
	const headers, length = 28, 4 * time.Second
	e := listen(t, ada, echo)
	var sent atomic.Int64
	var dialing sync.WaitGroup
	began := time.Now()
	for range 24 {
		silent, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
		must(t, err)
		defer silent.Close()
		go func() {
			for packet := make([]byte, 2000); ; {
				n, _, err := silent.ReadFrom(packet)
				if err != nil {
					return
				}
				sent.Add(int64(n + headers))
			}
		}()
		dialing.Go(func() {
			for time.Since(began) < length {
				if _, err := e.Reach(t.Context(), silent.LocalAddr().String(), new(bo.Public())); !errors.Is(err, ErrNoAnswer) {
					t.Errorf("got %v", err)
					return
				}
			}
		})
	}
	dialing.Wait()
	if kbits := float64(sent.Load()) * 8 / 1000 / time.Since(began).Seconds(); kbits == 0 || kbits > 45 {
		t.Errorf("%.0f kbit/s", kbits)
	}
}

func TestReachFindsAPeerThatAnswersNoProbe(t *testing.T) {
	t.Parallel()
	own, err := wrapKey(bo)
	must(t, err)
	listener, err := quic.ListenAddr("127.0.0.1:0", mutualTLS(own, nil), quicConfig(1))
	must(t, err)
	defer listener.Close()
	e := listen(t, ada, echo)
	eventually(t, "a link", func() bool {
		_, err := e.Reach(t.Context(), listener.Addr().String(), new(bo.Public()))
		return err == nil
	})
}
