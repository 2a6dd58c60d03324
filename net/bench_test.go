package net

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
)

const recordSize = 80

func BenchmarkRoundTrip(b *testing.B) {
	a := newRecorder()
	link := dial(b, listen(b, ada, a), listen(b, bo, echo))
	frame := slices.Repeat([]byte{7}, recordSize)
	for b.Loop() {
		link.Send(frame)
		<-a.ordered
	}
}

// BenchmarkRecordUnderLoss times a record from Send to its first arrival, with 5% of the packets lost
// each way. As in a game, each is answered by another. It needs root, and -benchtime 3000x or so.
func BenchmarkRecordUnderLoss(b *testing.B) {
	for _, copies := range []bool{false, true} {
		b.Run(fmt.Sprint("copies=", copies), func(b *testing.B) {
			send := func(link Link, frame []byte) {
				if link.Send(frame); copies {
					link.SendCopies(frame)
				}
			}
			var newest atomic.Uint64
			arrived := make(chan time.Time, 1)
			link := lossyLink(b, func(link Link, frame []byte, _ bool) {
				if n := binary.BigEndian.Uint64(frame[1:]); newest.CompareAndSwap(n-1, n) {
					arrived <- time.Now()
					send(link, frame)
				}
			})
			var times []time.Duration
			for n := uint64(1); b.Loop(); n++ {
				frame := append(binary.BigEndian.AppendUint64([]byte{7}, n), make([]byte, recordSize)...)
				start := time.Now()
				send(link, frame)
				times = append(times, next(b, arrived).Sub(start))
				time.Sleep(time.Duration(n%20) * time.Millisecond)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			for unit, perMille := range map[string]int{"p50-ms": 500, "p99-ms": 990, "p99.9-ms": 999} {
				b.ReportMetric(times[(len(times)-1)*perMille/1000].Seconds()*1000, unit)
			}
		})
	}
}

func lossyLink(b *testing.B, receiver onFrame) Link {
	host := netns.ForTest(b, 1).Hosts[0]
	var from, to *Endpoint
	must(b, host.Do(func() (err error) {
		if from, err = Listen(Config{Key: ada, Addr: "127.0.0.1:0"}, onFrame(func(Link, []byte, bool) {})); err == nil {
			to, err = Listen(Config{Key: bo, Addr: "127.0.0.1:0"}, receiver)
		}
		return err
	}))
	b.Cleanup(func() { _, _ = from.Close(), to.Close() })
	link := dial(b, from, to)
	must(b, host.Lose(5))
	return link
}
