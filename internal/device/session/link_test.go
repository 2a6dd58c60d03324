package session_test

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/internal/device/session"
	"pawnterm/internal/view"
)

// badLink stands between two sessions on loopback. Each sees the other at an address of the link's.
type badLink struct {
	t     *testing.T
	delay time.Duration
	loss  float64
	down  atomic.Bool
	sent  [2]atomic.Int64 // bytes by each end, with their headers

	mu     sync.Mutex
	random *rand.Rand
}

func (l *badLink) socket() *net.UDPConn {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		panic(err)
	}
	return conn
}

// carry forwards what one end sends to in, on the socket and to the address that route gives.
func (l *badLink) carry(end int, in *net.UDPConn, route func(from netip.AddrPort) (*net.UDPConn, netip.AddrPort)) {
	go func() {
		<-l.t.Context().Done()
		_ = in.Close()
	}()
	for {
		packet := make([]byte, 1500)
		n, from, err := in.ReadFromUDPAddrPort(packet)
		if err != nil {
			return
		}
		l.sent[end].Add(int64(n) + 28)
		l.mu.Lock()
		lost := l.random.Float64() < l.loss
		l.mu.Unlock()
		if out, to := route(from); !lost && !l.down.Load() {
			time.AfterFunc(l.delay, func() { _, _ = out.WriteToUDPAddrPort(packet[:n], to) })
		}
	}
}

// join returns the address at which the first end finds the second.
func (l *badLink) join(first, second string) string {
	l.random = rand.New(rand.NewPCG(1, 2))
	ends := [2]netip.AddrPort{netip.MustParseAddrPort(first), netip.MustParseAddrPort(second)}
	facing := [2]*net.UDPConn{l.socket(), l.socket()}
	for end := range ends {
		outs := map[netip.AddrPort]*net.UDPConn{ends[end]: facing[1-end]}
		go l.carry(end, facing[end], func(from netip.AddrPort) (*net.UDPConn, netip.AddrPort) {
			if outs[from] == nil { // another socket of that end's, whose answers must find it
				outs[from] = l.socket()
				go l.carry(1-end, outs[from], func(netip.AddrPort) (*net.UDPConn, netip.AddrPort) { return facing[end], from })
			}
			return outs[from], ends[1-end]
		})
	}
	return facing[0].LocalAddr().String()
}

func playOver(t *testing.T, link *badLink) (ada, bo user) {
	t.Helper()
	accepting := configOf("bo")
	accepting.Device.AutoAccept = true
	ada, bo = start(t, configOf("ada"), session.Goal{}), start(t, accepting, session.Goal{})
	ada.do(view.ChallengePeer{Peer: link.join(ada.addr(), bo.addr()), Terms: longGame()})
	ada.await("the game", atPly(0))
	bo.await("the game", atPly(0))
	return ada, bo
}

func TestAGameStartsOnASlowAndLossyLink(t *testing.T) {
	t.Parallel()
	ada, bo := playOver(t, &badLink{t: t, delay: 400 * time.Millisecond, loss: 0.03})
	ada.do(view.Line{Text: "e4"})
	bo.await("the move", atPly(1))
}

func TestBothEndsRedialUnder60Kilobits(t *testing.T) {
	t.Parallel()
	link := &badLink{t: t, delay: 100 * time.Millisecond}
	ada, bo := playOver(t, link)
	link.down.Store(true)
	began, before := time.Now(), [2]int64{link.sent[0].Load(), link.sent[1].Load()}
	for _, u := range []user{ada, bo} {
		u.await("the end of the link", func(s *view.Snapshot) bool { return s.Table.Link.Links == 0 })
	}
	link.down.Store(false)
	ada.do(view.Line{Text: "e4"})
	bo.await("the move", atPly(1))
	for end := range before {
		if kbits := float64(link.sent[end].Load()-before[end]) * 8 / 1000 / time.Since(began).Seconds(); kbits > 60 {
			t.Errorf("end %d sent %.0f kbit/s", end, kbits)
		} else {
			t.Logf("end %d sent %.0f kbit/s", end, kbits)
		}
	}
}
