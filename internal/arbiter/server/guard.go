package server

import (
	"context"
	"crypto/tls"
	"maps"
	stdnet "net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/bulkhead"
	"pawnterm/keys"
)

// meter limits the rate of each of many senders.
type meter[K comparable] struct {
	rate     bulkhead.Rate
	mu       sync.Mutex
	limiters map[K]*rate.Limiter
}

func newMeter[K comparable](r bulkhead.Rate) *meter[K] {
	return &meter[K]{rate: r, limiters: map[K]*rate.Limiter{}}
}

// take returns nil past the rate, and else a way to undo it. A refusal costs
// nothing, so a sender that slows down gets back in.
func (m *meter[K]) take(sender K) (refund func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.limiters[sender] == nil {
		m.limiters[sender] = m.rate.Limiter()
	}
	limiter := m.limiters[sender]
	if !limiter.Allow() {
		return nil
	}
	// A Reservation can't be canceled once its time has come, so this takes minus one.
	return func() { limiter.AllowN(time.Now(), -1) }
}

func (m *meter[K]) allow(sender K) bool { return m.take(sender) != nil }

func (m *meter[K]) forgetIdle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.limiters, func(_ K, l *rate.Limiter) bool { return l.Tokens() >= float64(l.Burst()) })
}

// guard enforces the Limits.
type guard struct {
	limits                              Limits
	addresses, newAccounts, failedJoins *meter[netip.Addr]
	devices                             *meter[keys.Public]
	gamesOpened                         *meter[string]
	bodies, relays, sessions            bulkhead.Quota[keys.Public]
	revoked                             atomic.Pointer[[]ledger.Device] // lately, as of the last sweep
}

func newGuard(l Limits) *guard {
	return &guard{
		limits:      l,
		addresses:   newMeter[netip.Addr](l.RequestsPerAddress),
		newAccounts: newMeter[netip.Addr](l.NewAccounts),
		failedJoins: newMeter[netip.Addr](l.FailedJoins),
		devices:     newMeter[keys.Public](l.RequestsPerDevice),
		gamesOpened: newMeter[string](l.GamesOpened),
	}
}

func (g *guard) sweep() {
	g.addresses.forgetIdle()
	g.newAccounts.forgetIdle()
	g.failedJoins.forgetIdle()
	g.devices.forgetIdle()
	g.gamesOpened.forgetIdle()
}

func hostOf(address string) netip.Addr {
	parsed, _ := netip.ParseAddrPort(address) // a TCP peer always has one
	return parsed.Addr().Unmap()
}

func (g *guard) byAddress(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(surplusKey{}) != nil {
			writeRefusal(w, tooMany("too many connections"))
			return
		}
		if host := hostOf(r.RemoteAddr); !host.IsLoopback() && !g.addresses.allow(host) {
			writeRefusal(w, tooMany("more than %g requests a second from one address", g.limits.RequestsPerAddress.PerSecond))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// listener lets a few connections past the limits, only to be told so. It hangs
// up on the others: a handshake is the very cost to be spared.
func (g *guard) listener(inner stdnet.Listener, limit int) stdnet.Listener {
	return &limitedListener{Listener: inner, limit: limit, perAddress: g.limits.ConnectionsPerAddress}
}

type limitedListener struct {
	stdnet.Listener
	limit, perAddress int
	open, surplus     bulkhead.Quota[netip.Addr]
}

func (l *limitedListener) Accept() (stdnet.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		host, each := hostOf(conn.RemoteAddr().String()), l.perAddress
		if host.IsLoopback() {
			each = l.limit
		}
		if release := l.open.Take(host, l.limit, each); release != nil {
			return &countedConn{Conn: conn, release: release}, nil
		}
		if release := l.surplus.Take(host, maxSurplus, maxSurplusPerAddress); release != nil {
			return &countedConn{Conn: conn, release: release, surplus: true}, nil
		}
		_ = conn.Close()
	}
}

type countedConn struct {
	stdnet.Conn
	release func()
	surplus bool
}

type surplusKey struct{}

// markSurplus tells byAddress of a connection that is past the limits.
func markSurplus(ctx context.Context, conn stdnet.Conn) context.Context {
	if sealed, ok := conn.(*tls.Conn); ok {
		conn = sealed.NetConn()
	}
	if counted, ok := conn.(*countedConn); ok && counted.surplus {
		return context.WithValue(ctx, surplusKey{}, true)
	}
	return ctx
}

func (c *countedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
