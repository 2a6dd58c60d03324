package ssh

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"charm.land/ssh"

	"pawnterm/internal/view"
	"pawnterm/ui/term"
)

// farewellWait is how long a client gets to read its last message.
const farewellWait = 3 * time.Second

// admit counts a connection, or refuses it.
func (s *server) admit(ctx ssh.Context, conn net.Conn) net.Conn {
	remote, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // a TCP peer always has one
	from, limits := remote.Addr().Unmap(), s.Limits
	c := &connection{Conn: conn, allowance: limits.ArrivalBytes, resized: make(chan struct{}, 1)}
	if c.closed = s.open.Take(from, limits.Connections, limits.Connections); c.closed == nil {
		return refuse(conn)
	}
	if c.arrived = s.arriving.Take(from, limits.Connections, limits.Arriving); c.arrived == nil {
		c.closed()
		return refuse(conn)
	}
	c.timeout = time.AfterFunc(limits.Arrival, func() { _ = conn.Close() })
	ctx.SetValue(connectionKey{}, c)
	return c
}

// refuse writes before the version, as SSH allows. A handshake is the very cost to be spared.
func refuse(conn net.Conn) net.Conn {
	_, _ = io.WriteString(conn, "Sorry, there are too many connections. Please try again in a minute.\r\n")
	return nil
}

// connection meters all that a client sends, so that requests count as much as keys do.
type connection struct {
	net.Conn
	arrived, closed func()
	timeout         *time.Timer
	allowance       int // of bytes, until it has a seat
	hasSession      atomic.Bool

	visit   atomic.Pointer[view.Visit]
	window  atomic.Pointer[window] // nil without a terminal
	resized chan struct{}
}

type window struct {
	terminalName string
	size         term.Size
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection {
	c, _ := ctx.Value(connectionKey{}).(*connection) // admit has set it
	return c
}

var errTalkative = errors.New("too many bytes before taking a seat")

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if visit := c.visit.Load(); visit == nil {
		if c.allowance -= n; c.allowance < 0 {
			return 0, errTalkative
		}
	} else if !(*visit).Input(n) {
		// To fail now would cut off the message that says why.
		time.Sleep(farewellWait)
		return 0, view.ErrGuestFlood
	}
	return n, err
}

func (c *connection) seat(visit view.Visit) {
	c.timeout.Stop()
	c.visit.Store(&visit)
	c.arrived()
}

// closeSoon frees whatever waits for a client that has stopped reading.
func (c *connection) closeSoon() { c.timeout.Reset(farewellWait) }

func (c *connection) Close() error {
	c.timeout.Stop()
	c.arrived()
	c.closed()
	return c.Conn.Close()
}
