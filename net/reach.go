package net

import (
	"bytes"
	"context"
	"crypto/rand"
	stdnet "net"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"pawnterm/keys"
)

// What Reach may send, over all of an endpoint's dials. Together that stays under 60 kbit/s.
const (
	probeEvery      = 100 * time.Millisecond // to one address
	probesPerSecond = 25                     // 14 kbit/s
	probePatience   = 2 * time.Second

	handshakeBurst = 4
	handshakeEvery = 2 * time.Second // 20 kbit/s

	// A peer need not answer probes, so a silent address gets a handshake too, now and then.
	blindAfter = 300 * time.Millisecond
	blindEvery = 5 * time.Second // 14 kbit/s

	// One link is enough to go on with. After a handshake, those to the device's other addresses
	// are put off, and of two ends that find each other at once, the one with the higher key gives way.
	handshakeSuffices = time.Second
	givingWay         = 300 * time.Millisecond

	// probeSize is the least that quic-go answers: one byte more than its answer.
	probeSize = 43
)

type dialBudget struct {
	probes, handshakes, blind *rate.Limiter

	mu       sync.Mutex
	called   keys.Public // by the last handshake
	calledAt time.Time
}

func newDialBudget() *dialBudget {
	return &dialBudget{
		probes:     rate.NewLimiter(probesPerSecond, maxAddrs),
		handshakes: rate.NewLimiter(rate.Every(handshakeEvery), handshakeBurst),
		blind:      rate.NewLimiter(rate.Every(blindEvery), 1),
	}
}

// firstFor reports whether no handshake with that device has just begun, and notes that one does now.
func (b *dialBudget) firstFor(device keys.Public) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.called == device && time.Since(b.calledAt) < handshakeSuffices {
		return false
	}
	b.called, b.calledAt = device, time.Now()
	return true
}

// awaitTurn reports whether a handshake with target is worth its bytes.
func (e *Endpoint) awaitTurn(ctx context.Context, target netip.AddrPort, want *keys.Public, wasSilent bool) bool {
	if own := e.key.Public(); want != nil && bytes.Compare(own[:], want[:]) > 0 {
		if wasSilent {
			time.Sleep(givingWay)
		}
		if e.gate.calledWithin(target, handshakeSuffices) {
			return false
		}
	}
	return (want == nil || e.budget.firstFor(*want)) && e.budget.handshakes.Wait(ctx) == nil
}

// Reach is DialAny for a caller that will try again and again, as during an outage. A handshake that
// finds nobody costs ten kilobytes, so it waits until a probe of a few bytes has been answered.
// It gives up on a silent address after two seconds.
func (e *Endpoint) Reach(ctx context.Context, addr string, want *keys.Public) (Link, error) {
	if IsWebSocket(addr) { // TCP's own first packet is as small as a probe
		return e.dialWebSocket(ctx, addr, want)
	}
	return e.dial(ctx, []string{addr}, func(ctx context.Context, target netip.AddrPort) (*quic.Conn, error) {
		began := time.Now()
		silent, heard := context.WithTimeout(ctx, probePatience)
		defer heard()
		return race(ctx, func(ctx context.Context) (*quic.Conn, error) {
			if !e.probe(ctx, target) {
				return nil, ErrNoAnswer
			}
			if heard(); !e.awaitTurn(ctx, target, want, time.Since(began) > blindAfter) {
				return nil, ErrNoAnswer
			}
			return e.connect(ctx, target, want)
		}, func(ctx context.Context) (*quic.Conn, error) {
			select {
			case <-silent.Done():
			case <-time.After(blindAfter):
				if e.budget.blind.Allow() {
					ctx, cancel := context.WithTimeout(ctx, probePatience-blindAfter)
					defer cancel()
					return e.connect(ctx, target, want)
				}
			}
			return nil, ErrNoAnswer
		})
	})
}

// probe reports whether a QUIC endpoint answers at target. A packet for a connection that does
// not exist draws a stateless reset (RFC 9000, section 10.3). quic-go would drop that unseen,
// so the probe has a socket of its own, confined as the endpoint's is.
func (e *Endpoint) probe(ctx context.Context, target netip.AddrPort) bool {
	socket, err := openSocket(Config{Addr: netip.AddrPortFrom(addrPortOf(e.socket.LocalAddr()).Addr(), 0).String(), Interface: e.scope.Interface})
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	go func() {
		packet := make([]byte, probeSize)
		_, _ = rand.Read(packet)          // never fails
		packet[0] = packet[0]&0x3f | 0x40 // a short header
		for pace := rate.NewLimiter(rate.Every(probeEvery), 1); pace.Wait(ctx) == nil && e.budget.probes.Wait(ctx) == nil; {
			_, _ = socket.WriteTo(packet, stdnet.UDPAddrFromAddrPort(target)) // a socket counts it as lost
		}
	}()
	// A host with several addresses may answer from another, so only the port is compared.
	for answer := make([]byte, 1500); ; {
		if _, from, err := socket.ReadFromUDPAddrPort(answer); err != nil || from.Port() == target.Port() {
			return err == nil
		}
	}
}
