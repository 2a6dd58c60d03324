package net

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	stdnet "net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	"pawnterm/protocol"
)

// WebSocketURL is where somebody on another machine reaches Config.WebSocket, or "" without one.
func (e *Endpoint) WebSocketURL() string { return e.webSocketURL }

func (e *Endpoint) listenWebSocket(config Config) error {
	listener, err := bind(config.WebSocket, config.Interface, func(with *stdnet.ListenConfig, addr string) (stdnet.Listener, error) {
		return with.Listen(context.Background(), "tcp", addr)
	})
	if err != nil {
		return fmt.Errorf("%w; give --ws an address of this machine and a free port, such as :%d", err, DefaultPort)
	}
	gated := gatedListener{listener, &gate{byAddress: map[netip.Addr]int{}}}
	e.webSocketURL = "ws://" + Reachable(listener.Addr().String(), config.Interface)
	e.webServer = &http.Server{
		Handler:     http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.acceptWebSocket(w, r, gated.gate) }),
		ReadTimeout: handshakeTimeout, WriteTimeout: handshakeTimeout, MaxHeaderBytes: maxHTTPHeader,
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // the default would write over the screen
		ConnContext: func(ctx context.Context, conn stdnet.Conn) context.Context {
			if admitted, ok := conn.(gatedConn); ok {
				return admitted.ctx
			}
			return ctx
		},
	}
	e.webServer.SetKeepAlivesEnabled(false)
	go func() { _ = e.webServer.Serve(gated) }() // until Close
	return nil
}

func (e *Endpoint) acceptWebSocket(w http.ResponseWriter, r *http.Request, g *gate) {
	if status, err := checkUpgrade(r); err != nil {
		http.Error(w, err.Error(), status)
		e.refused(r.RemoteAddr, err)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // checkUpgrade is stricter
	if err != nil {
		e.refused(r.RemoteAddr, errors.New(protocol.Printable(err.Error(), maxReasonCells))) // Accept has told the caller
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), handshakeTimeout)
	defer cancel()
	if _, err := e.openWebSocket(ctx, conn, "", nil); err == nil {
		g.opened(r.Context())
	} else if IsBreach(err) || ctx.Err() != nil {
		e.refused(r.RemoteAddr, err)
	}
}

func checkUpgrade(r *http.Request) (status int, err error) {
	if origin := r.Header.Get("Origin"); origin != "" && !isAppOrigin(origin, r.Host) {
		return http.StatusForbidden, fmt.Errorf("a web page (Origin %s) may not connect; an app sends no Origin, or the address that it dials", protocol.Printable(origin, 60))
	}
	if r.Header.Get("Upgrade") == "" {
		return http.StatusUpgradeRequired, errors.New("a plain HTTP request came; this port of pawnterm takes only a WebSocket")
	}
	return 0, nil
}

// isAppOrigin keeps out the pages of web sites, which could otherwise reach this port through their visitors'
// browsers. A web view has localhost as its origin, and some libraries give the address that they dial. No page is
// served from that one, unless it is a name that a site has pointed here after serving its page.
func isAppOrigin(origin, dialed string) bool {
	from, err := url.Parse(origin)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(from.Hostname())
	return strings.EqualFold(from.Hostname(), "localhost") || err == nil && (ip.IsLoopback() || from.Host == dialed)
}

// A gatedListener hangs up on callers past a gate's limits.
type gatedListener struct {
	stdnet.Listener
	gate *gate
}

func (l gatedListener) Accept() (stdnet.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		from, _ := conn.RemoteAddr().(*stdnet.TCPAddr)
		open, leave := context.WithCancel(context.Background())
		if admitted, err := l.gate.admitFrom(open, from.AddrPort()); err == nil {
			return gatedConn{conn, admitted, leave}, nil
		}
		leave()
		_ = conn.Close()
	}
}

type gatedConn struct {
	stdnet.Conn
	ctx   context.Context //nolint:containedctx // the gate counts the connection until it ends
	leave context.CancelFunc
}

func (c gatedConn) Close() error {
	c.leave()
	return c.Conn.Close()
}
