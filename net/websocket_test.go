package net

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	stdnet "net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"pawnterm/protocol"
)

// socketHost is bo, listening for WebSockets.
type socketHost struct {
	*Endpoint
	*recorder
	refusals chan error
}

func hostSockets(t *testing.T) socketHost {
	t.Helper()
	h := socketHost{recorder: newRecorder(), refusals: make(chan error, 512)}
	h.Endpoint = listenOn(t, Config{Key: bo, Addr: "127.0.0.1:0", WebSocket: "127.0.0.1:0", Refused: func(_ string, cause error) { h.refusals <- cause }}, h.recorder)
	return h
}

// An app speaks to a socketHost as the docs say, with none of this package's code.
type app struct {
	*websocket.Conn
	t     *testing.T
	under stdnet.Conn // only in memory
}

func connectApp(t *testing.T, h socketHost) app {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), h.WebSocketURL(), nil) //nolint:bodyclose // the library closes it
	must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return app{Conn: conn, t: t}
}

// connectInMemory is hostSockets and connectApp with no socket, for a synctest bubble.
func connectInMemory(t *testing.T) (*recorder, app) {
	t.Helper()
	r := newRecorder()
	e := &Endpoint{key: bo, handler: r, links: map[*stream]<-chan struct{}{}}
	near, far := stdnet.Pipe()
	listener := &pipeListener{conns: make(chan stdnet.Conn, 1)}
	listener.conns <- far
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.acceptWebSocket(w, r, &gate{}) })}
	go func() { _ = server.Serve(listener) }()
	client := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (stdnet.Conn, error) { return near, nil }}}
	conn, _, err := websocket.Dial(t.Context(), "ws://memory", &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library closes it
	must(t, err)
	t.Cleanup(func() { _ = errors.Join(conn.CloseNow(), server.Close()) })
	return r, app{conn, t, near}
}

type pipeListener struct {
	stdnet.Listener
	conns chan stdnet.Conn
}

func (l *pipeListener) Accept() (stdnet.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, stdnet.ErrClosed
}

func (l *pipeListener) Close() error {
	close(l.conns)
	return nil
}

func (a app) send(message []byte) {
	must(a.t, a.Write(a.t.Context(), websocket.MessageBinary, message))
}

func (a app) next() []byte {
	ctx, cancel := context.WithTimeout(a.t.Context(), patience)
	defer cancel()
	_, message, err := a.Read(ctx)
	must(a.t, err)
	return message
}

func (a app) greet() (own, other []byte) {
	public := ada.Public()
	own = slices.Concat([]byte{1}, public[:], []byte("sixteen byte one"))
	a.send(own)
	return own, a.next()
}

func (a app) hello() {
	own, other := a.greet()
	a.send(ed25519.Sign(ada.Ed25519(), slices.Concat([]byte("pawnterm/pipe/1"), own, other)))
	if !ed25519.Verify(other[1:33], slices.Concat([]byte("pawnterm/pipe/1"), other, own), a.next()) {
		a.t.Fatal("the proof is not as documented")
	}
}

func TestAWebSocketCarriesOneFrameInEachMessage(t *testing.T) {
	h := hostSockets(t)
	a := connectApp(t, h)
	a.hello()
	link, largest := next(t, h.opened), strings.Repeat("z", protocol.MaxFrame)
	if link.PeerKey() != ada.Public() || link.Dialed() || link.Addr() != "" {
		t.Errorf("the link is to %v at %q", link.PeerKey(), link.Addr())
	}
	a.send(nil)
	a.send([]byte(largest))
	h.expect(t, largest)
	link.Send([]byte("one"), []byte("two"))
	link.Close("enough")
	for _, want := range []string{"one", "two", "\x00enough"} {
		if got := a.next(); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEndpointsMeetOverAWebSocket(t *testing.T) {
	h, a := hostSockets(t), newRecorder()
	dialer := listen(t, ada, a)
	_, err := dialer.Reach(t.Context(), h.WebSocketURL(), new(testKey(3).Public()))
	if _, wrong := errors.AsType[*WrongKeyError](err); !wrong {
		t.Errorf("another key gave %v", err)
	}
	address := strings.ToUpper(h.WebSocketURL()) + "/any/path"
	target, err := Match(" "+address, nil)
	must(t, err)
	link, err := dialer.DialAny(t.Context(), target.Addrs, new(bo.Public()))
	must(t, err)
	if link.Addr() != address || !link.Dialed() {
		t.Errorf("the link leads to %q", link.Addr())
	}
	link.Send([]byte("last words"))
	must(t, dialer.Close())
	h.expect(t, "last words")
	h.expectClosed(t, ClosedError{ByPeer: true, Reason: quitReason})
	if len(h.refusals) > 0 {
		t.Errorf("an honest caller was reported: %v", <-h.refusals)
	}
}

func TestAWebSocketAddressTakesAZone(t *testing.T) {
	for address, want := range map[string]string{
		"ws://[fe80::2%lan0]:80/a%20b": "[fe80::2%lan0]:80",
		"ws://[fe80::2%25lan0]:80":     "[fe80::2%lan0]:80",
		"ws://[fe80::2%25]:80":         "[fe80::2%25]:80",
		"ws://[fe80::2]:80/%25":        "[fe80::2]:80",
	} {
		if parsed, err := parseWebSocket(address); err != nil || parsed.Host != want {
			t.Errorf("%s gave %v, %v", address, parsed, err)
		}
	}
}

func TestAListenerSignsOnlyForAProvedKey(t *testing.T) {
	h := hostSockets(t)
	a := connectApp(t, h)
	a.greet()
	a.send(make([]byte, 64))
	mentions(t, errors.New(string(a.next())), "\x00the proof is not")
	mentions(t, next(t, h.refusals), "the proof is not")
}

func TestABadMessageIsExplained(t *testing.T) {
	for want, c := range map[string]struct {
		kind    websocket.MessageType
		message []byte
	}{
		"not as hex":             {websocket.MessageText, []byte("0e00000001")},
		"over the limit of 2048": {websocket.MessageBinary, make([]byte, 40_000)},
	} {
		synctest.Test(t, func(t *testing.T) {
			h, a := connectInMemory(t)
			a.hello()
			go func() { _ = a.Write(t.Context(), c.kind, c.message) }() // the host reads no further than the limit
			mentions(t, errors.New(string(a.next())), want)
			_ = a.CloseNow()
			if cause := next(t, h.closed); !IsBreach(cause) {
				t.Errorf("the link ended with %v", cause)
			}
		})
	}
}

func TestWebSitesCannotConnect(t *testing.T) {
	h := hostSockets(t)
	for _, c := range []struct {
		origin, host string
		admitted     bool
	}{
		{"https://example.org", "", false},
		{"null", "", false},
		{"http://localhost.example.org", "", false},
		{"http://192.0.2.7", "192.0.2.8:7296", false},
		{"http://rebound.example:7296", "rebound.example:7296", false},
		{"http://192.0.2.8:7296", "192.0.2.8:7296", true},
		{"capacitor://localhost", "", true},
	} {
		conn, _, err := websocket.Dial(t.Context(), h.WebSocketURL(), &websocket.DialOptions{Host: c.host, HTTPHeader: http.Header{"Origin": {c.origin}}}) //nolint:bodyclose // the library closes it
		if c.admitted {
			must(t, err)
			_ = conn.CloseNow()
		} else {
			mentions(t, err, "403")
			mentions(t, next(t, h.refusals), "a web page")
		}
	}
}

func TestOneAddressGetsOnlySoManyWebSockets(t *testing.T) {
	h := hostSockets(t)
	var last app
	for range maxInboundPerAddress {
		last = connectApp(t, h)
	}
	conn, err := stdnet.Dial("tcp", strings.TrimPrefix(h.WebSocketURL(), "ws://"))
	must(t, err)
	defer conn.Close()
	must(t, conn.SetDeadline(time.Now().Add(handshakeTimeout/2)))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("one too many got %v", err)
	}
	_ = last.CloseNow()
	dialer := listen(t, ada, newRecorder())
	eventually(t, "a place is free again", func() bool {
		_, err := dialer.DialAny(t.Context(), []string{h.WebSocketURL()}, nil)
		return err == nil
	})
}

func TestASilentWebSocketIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, a := connectInMemory(t)
		a.hello()
		go func() { _, _ = io.Copy(io.Discard, a.under) }() // it takes the pings, and answers none
		if cause := next(t, h.closed); !errors.Is(cause, ErrNoAnswer) {
			t.Errorf("the link ended with %v", cause)
		}
	})
}

func TestADialFollowsNoRedirect(t *testing.T) {
	h := hostSockets(t)
	server := httptest.NewServer(http.RedirectHandler(h.WebSocketURL(), http.StatusFound))
	defer server.Close()
	_, err := listen(t, ada, newRecorder()).DialAny(t.Context(), []string{"ws" + strings.TrimPrefix(server.URL, "http")}, nil)
	mentions(t, err, "it answers HTTP 302")
}
