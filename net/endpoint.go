package net

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go"

	"pawnterm/keys"
)

const quitReason = "the program has quit"

// Config says who listens, and where.
type Config struct {
	Key *keys.Private
	// Addr is host:port, host, :port, port or "". With no port it is DefaultPort, or any free one if that is taken.
	Addr string
	// Interface, if set, is the only interface to use.
	Interface string
	// WebSocket, if set, is a TCP address, written as Addr is, on which links are accepted too.
	WebSocket string
	// Refused, if set, is told of each caller whose handshake was wrong. The cause is printable.
	Refused func(from string, cause error)
}

// An Endpoint accepts and dials QUIC links on one UDP socket, so the
// address that a link comes from is one at which its peer listens. It also dials
// WebSockets and, if asked to, accepts them.
type Endpoint struct {
	socket      socket
	scope       DiscoveryConfig // where a name in .local is asked for
	transport   *quic.Transport
	certificate func() (tls.Certificate, error) // made on first use, to spare start-up crypto/ed25519's tables
	handler     Handler
	gate        gate
	budget      *dialBudget
	key         *keys.Private
	backlogs    chan struct{}
	onRefused   func(from string, cause error)

	webServer    *http.Server // nil without Config.WebSocket
	webSocketURL string

	mu    sync.Mutex
	links map[*stream]<-chan struct{} // each with the sign of its end; nil once closed
}

// Listen opens the socket, and hands every link, accepted or dialed, to h.
func Listen(config Config, h Handler) (*Endpoint, error) {
	socket, err := openSocket(config)
	if err != nil {
		return nil, err
	}
	e := &Endpoint{socket: socket, handler: h, key: config.Key, onRefused: config.Refused, budget: newDialBudget(), links: map[*stream]<-chan struct{}{}}
	e.scope = DiscoveryConfig{Interface: config.Interface, Listen: e.Addr()}
	e.certificate = sync.OnceValues(func() (tls.Certificate, error) { return wrapKey(config.Key) })
	e.backlogs = make(chan struct{}, maxBacklogs)
	e.gate.byAddress = map[netip.Addr]int{}
	e.transport = &quic.Transport{
		Conn:                socket,
		StatelessResetKey:   resetKey(config, e.Addr()),
		ConnContext:         e.gate.admit,
		VerifySourceAddress: e.gate.wantsProof,
	}
	listener, err := e.transport.Listen(&tls.Config{MinVersion: tls.VersionTLS13, GetConfigForClient: e.answerTLS}, quicConfig(1))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("listen for QUIC: %w", err), socket.Close())
	}
	if config.WebSocket != "" {
		if err := e.listenWebSocket(config); err != nil {
			return nil, errors.Join(err, e.Close())
		}
	}
	go e.accept(listener)
	return e, nil
}

func (e *Endpoint) tlsConfig(want *keys.Public) (*tls.Config, error) {
	own, err := e.certificate()
	return mutualTLS(own, want), err
}

// resetKey lets a program restarted on the same socket end its old connections at once. It differs by
// socket: a second program with the same device key would otherwise give anyone the tokens that end the first one's.
func resetKey(config Config, bound string) *quic.StatelessResetKey {
	machine, _ := os.Hostname() // without one, the socket alone tells programs apart
	mac := hmac.New(sha256.New, config.Key.Ed25519().Seed())
	_, _ = fmt.Fprintf(mac, "pawnterm stateless reset %q %q %q", machine, config.Interface, bound)
	return (*quic.StatelessResetKey)(mac.Sum(nil))
}

// Addr is the socket's ip:port. The ip is 0.0.0.0 when it listens on every address.
func (e *Endpoint) Addr() string {
	bound := addrPortOf(e.socket.LocalAddr())
	if bound.Addr().IsUnspecified() {
		bound = netip.AddrPortFrom(netip.IPv4Unspecified(), bound.Port())
	}
	return bound.String()
}

// Port is the socket's UDP port.
func (e *Endpoint) Port() Port { return addrPortOf(e.socket.LocalAddr()).Port() }

func (e *Endpoint) accept(listener *quic.Listener) {
	for {
		conn, err := listener.Accept(context.Background())
		if err != nil {
			return
		}
		go e.acceptStream(conn)
	}
}

func (e *Endpoint) acceptStream(conn *quic.Conn) {
	refuse := func(cause error) {
		_ = conn.CloseWithError(0, cause.Error())
		e.refused(addrPortOf(conn.RemoteAddr()).String(), cause)
	}
	if err := checkCaller(conn.ConnectionState().TLS); err != nil {
		refuse(err)
		return
	}
	ctx, cancel := context.WithTimeout(conn.Context(), handshakeTimeout)
	defer cancel()
	s, err := conn.AcceptStream(ctx)
	if errors.Is(err, context.DeadlineExceeded) { // on a connection that lives: a dead one has timed out by now
		refuse(errors.New("no stream was opened; the dialer opens one, and writes on it at once"))
	}
	if err != nil {
		return
	}
	e.gate.opened(conn.Context())
	_, _ = e.start(conn, s, false) // on failure the peer is told, and nobody here is waiting
}

// start makes a link of a connection, or closes it.
func (e *Endpoint) start(conn *quic.Conn, s *quic.Stream, dialed bool) (Link, error) {
	peer, err := PeerKey(conn.ConnectionState().TLS)
	link := newQUICLink(conn, s, peer, dialed)
	if err == nil {
		err = e.adopt(conn.Context(), link.stream)
	}
	if err != nil {
		return nil, link.abort(err)
	}
	if dialed {
		link.Send(nil) // QUIC shows the peer a stream only once it carries something
	}
	go link.serve(e.handler)
	return link, nil
}

// adopt puts a link under the endpoint's limits and its Close, until open ends.
func (e *Endpoint) adopt(open context.Context, link *stream) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.links == nil {
		return errors.New(quitReason)
	}
	if !link.dialed {
		link.backlogs = e.backlogs
	}
	e.links[link] = open.Done()
	context.AfterFunc(open, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.links, link)
	})
	return nil
}

// Close closes every link, waits up to half a second for the peers to read what was sent,
// and frees the port. It does not wait for the handler, whose Closed calls may come later.
func (e *Endpoint) Close() error {
	e.mu.Lock()
	links := e.links
	e.links = nil
	e.mu.Unlock()
	if links == nil {
		return nil
	}
	if e.webServer != nil {
		_ = e.webServer.Close() // it fails only if its listener has
	}
	var closing sync.WaitGroup
	for link, ended := range links {
		closing.Go(func() {
			link.Close(quitReason)
			select {
			case <-ended:
			case <-time.After(exitLinger):
				_ = link.abort(ErrNoAnswer)
			}
		})
	}
	closing.Wait()
	return errors.Join(e.transport.Close(), e.socket.Close())
}
