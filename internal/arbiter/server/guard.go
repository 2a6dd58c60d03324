package server

import (
	"context"
	"crypto/tls"
	"maps"
	stdnet "net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"pawnterm/keys"
)

// meter keeps a bucket for each of many senders.
type meter[K comparable] struct {
	rate    Rate
	mu      sync.Mutex
	buckets map[K]*bucket
}

func newMeter[K comparable](rate Rate) *meter[K] {
	return &meter[K]{rate: rate, buckets: map[K]*bucket{}}
}

// allow charges nothing for a refusal, so a sender that slows down gets back in.
func (m *meter[K]) allow(sender K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	b := m.buckets[sender]
	if b == nil {
		b = &bucket{}
		m.buckets[sender] = b
	}
	if b.spend(m.rate, 1) > 0 {
		b.used--
		return false
	}
	return true
}

// refund takes back one allow.
func (m *meter[K]) refund(sender K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if b := m.buckets[sender]; b != nil {
		b.used--
	}
}

func (m *meter[K]) forgetIdle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.buckets, func(_ K, b *bucket) bool { return time.Since(b.at).Seconds()*m.rate.PerSecond >= b.used })
}

// tally bounds how many of something are held at once, in all and by one holder.
type tally[K comparable] struct {
	mu    sync.Mutex
	total int
	held  map[K]int
}

// take returns nil past either limit, and else the way to give it back.
func (t *tally[K]) take(holder K, inAll, each int) (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.total >= inAll || t.held[holder] >= each {
		return nil
	}
	if t.held == nil {
		t.held = map[K]int{}
	}
	t.total, t.held[holder] = t.total+1, t.held[holder]+1
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.total, t.held[holder] = t.total-1, t.held[holder]-1; t.held[holder] == 0 {
			delete(t.held, holder)
		}
	})
}

// guard enforces the Limits.
type guard struct {
	limits                              Limits
	addresses, newAccounts, failedJoins *meter[netip.Addr]
	devices                             *meter[keys.Public]
	gamesOpened                         *meter[string]
	bodies, relays, sessions            tally[keys.Public]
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
	open, surplus     tally[netip.Addr]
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
		if release := l.open.take(host, l.limit, each); release != nil {
			return &countedConn{Conn: conn, release: release}, nil
		}
		if release := l.surplus.take(host, maxSurplus, maxSurplusPerAddress); release != nil {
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
