// Package ssh shows the screens to guests over SSH. A connection gets one terminal with chess in it, and nothing else.
package ssh

import (
	"context"
	"crypto/ed25519"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"pawnterm/internal/bulkhead"
	"pawnterm/internal/view"
	"pawnterm/ui"
)

// Config is all that the server is given.
type Config struct {
	Host    view.GuestHost
	HostKey ed25519.PrivateKey
	// Options is what the screens get for a visit, but for Node.
	Options func(v view.Visit, terminalName string) ui.Options
	Limits  Limits
	Log     *slog.Logger
}

// Limits bound what a connection costs besides its seat. docs/guests.md lists them.
type Limits struct {
	Connections int
	// Until it has a seat, a connection may last Arrival and send ArrivalBytes, and an address may have Arriving of them.
	Arrival                time.Duration
	ArrivalBytes, Arriving int
	// A larger window is used in part.
	Columns, Rows int
	// ScreenShare is the fraction of one processor that a guest's screen may take.
	ScreenShare float64
}

// DefaultLimits leave time to read a fingerprint and ask for the invite code.
func DefaultLimits() Limits {
	return Limits{Connections: 1024, Arrival: 2 * time.Minute, ArrivalBytes: 64 << 10, Arriving: 128, Columns: 320, Rows: 100, ScreenShare: 0.2}
}

type server struct {
	Config
	open, arriving bulkhead.Quota[netip.Addr] // connections, and those with no seat yet
}

// Serve runs until ctx ends, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, cfg Config) error {
	s := &server{Config: cfg}
	signer, err := gossh.NewSignerFromKey(cfg.HostKey)
	if err != nil {
		return err
	}
	// With no handler for them, the library refuses subsystems and every kind of forwarding.
	wished, err := wish.NewServer(
		wish.WithVersion("pawnterm"),
		wish.WithPublicKeyAuth(func(ssh.Context, ssh.PublicKey) bool { return true }),
		wish.WithKeyboardInteractiveAuth(func(ssh.Context, gossh.KeyboardInteractiveChallenge) bool { return true }),
		ssh.WrapConn(s.admit),
		func(server *ssh.Server) error {
			server.AddHostKey(signer)
			server.Handler, server.PtyHandler = s.serveSession, s.followWindow
			server.ChannelHandlers = map[string]ssh.ChannelHandler{"session": oneSession, "default": refuseChannel}
			return nil
		},
	)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	if err = wished.Serve(listener); ctx.Err() != nil {
		err = nil
	}
	// Guests whose visits have just ended are still being told why.
	farewells, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellWait)
	defer cancel()
	if wished.Shutdown(farewells) != nil {
		_ = wished.Close()
	}
	return err
}

const onlyChess = "This server has only chess: no commands, files or forwarding."

func oneSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	if connectionOf(ctx).hasSession.Swap(true) {
		_ = channel.Reject(gossh.ResourceShortage, "One connection gets one board. Please open another connection.")
		return
	}
	ssh.DefaultSessionHandler(server, conn, channel, ctx)
}

func refuseChannel(_ *ssh.Server, _ *gossh.ServerConn, channel gossh.NewChannel, _ ssh.Context) {
	_ = channel.Reject(gossh.Prohibited, onlyChess) // a client that left needs no answer
}
