package net

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	stdnet "net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	// connectTimeout is short, since TCP doubles its wait after each lost SYN, and a fresh dial finds a peer sooner.
	connectTimeout = 3 * time.Second
	// A peer that answers no WebSocket ping is gone after at most socketPingEvery + socketPingTimeout.
	socketPingEvery   = 2 * time.Second
	socketPingTimeout = 8 * time.Second
	maxHTTPHeader     = 8 << 10
)

// IsWebSocket reports whether a PEER is a ws:// or wss:// address.
func IsWebSocket(peer string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(peer), "://")
	return found && (strings.EqualFold(scheme, "ws") || strings.EqualFold(scheme, "wss"))
}

// zoneSign finds the % of an IPv6 zone, which a URL writes as %25 and a person does not.
var zoneSign = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+://\[[^]%]*)%(25)?([^]])`) })

func parseWebSocket(address string) (*url.URL, error) {
	parsed, err := url.Parse(zoneSign().ReplaceAllString(strings.TrimSpace(address), "$1%25$3"))
	if err != nil || parsed.Hostname() == "" {
		return nil, fmt.Errorf("%q is not a WebSocket address; write it as ws://host:port", address)
	}
	return parsed, nil
}

// socketClient goes straight to the address that it is given: by no proxy and no redirect.
var socketClient = &http.Client{
	Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, addr string) (stdnet.Conn, error) {
			return DialTCP(ctx, addr, connectTimeout)
		},
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: maxHTTPHeader,
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (e *Endpoint) dialWebSocket(ctx context.Context, address string, want *keys.Public) (Link, error) {
	target, err := parseWebSocket(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, target.String(), &websocket.DialOptions{HTTPClient: socketClient}) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, whyNoWebSocket(response, err))
	}
	link, err := e.openWebSocket(ctx, conn, address, want)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, err)
	}
	return link, nil
}

func whyNoWebSocket(response *http.Response, err error) error {
	if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
		return fmt.Errorf("it answers HTTP %d, and opens no WebSocket", response.StatusCode)
	}
	if timeout, ok := errors.AsType[stdnet.Error](err); ok && timeout.Timeout() {
		return ErrNoAnswer
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return errors.New(protocol.Printable(err.Error(), maxReasonCells))
}

// openWebSocket makes a link of conn, or closes it. address is "" if the peer dialed.
func (e *Endpoint) openWebSocket(ctx context.Context, conn *websocket.Conn, address string, want *keys.Public) (Link, error) {
	conn.SetReadLimit(-1) // readFrame has its own, and tells the peer in words
	socket := &webSocket{conn: conn}
	socket.open, socket.end = context.WithCancel(context.WithoutCancel(ctx))
	link := newStream(socket, socket, keys.Public{}, address != "")
	link.addr = address
	if err := (hello{key: e.key, want: want, provesLast: !link.dialed}).run(ctx, link); err != nil {
		return nil, err
	}
	if err := e.adopt(socket.open, link); err != nil {
		return nil, link.abort(err)
	}
	go socket.keepAlive(link)
	go link.serve(e.handler)
	return link, nil
}

// A webSocket is both a carrier and its framing: a frame is one binary message.
type webSocket struct {
	conn *websocket.Conn
	open context.Context //nolint:containedctx // it ends when the socket is hung up
	end  context.CancelFunc
}

// appendFrame marks where a frame ends, for Write.
func (*webSocket) appendFrame(queue, frame []byte) []byte {
	return lengthPrefixed{}.appendFrame(queue, frame)
}

func (s *webSocket) Write(queue []byte) (int, error) {
	for rest := queue; len(rest) > 0; {
		end := 2 + int(binary.BigEndian.Uint16(rest))
		if err := s.conn.Write(context.Background(), websocket.MessageBinary, rest[2:end]); err != nil {
			return 0, err
		}
		rest = rest[end:]
	}
	return len(queue), nil
}

func (s *webSocket) readFrame(*bufio.Reader) ([]byte, error) {
	kind, message, err := s.conn.Reader(context.Background())
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return nil, closedByPeer(closed.Reason)
	}
	if err != nil {
		return nil, errHungUp
	}
	frame, err := io.ReadAll(io.LimitReader(message, protocol.MaxFrame+1))
	switch {
	case err != nil:
		return nil, errHungUp
	case len(frame) > protocol.MaxFrame:
		return nil, framingError(fmt.Sprintf("a message is over the limit of %d bytes for a frame", protocol.MaxFrame))
	case kind != websocket.MessageBinary:
		return nil, framingError("a text message came; send each frame as one binary message, with no length and not as hex")
	}
	return frame, nil
}

// Read serves only to wait for the end of a link that the peer has broken.
func (s *webSocket) Read([]byte) (int, error) {
	<-s.open.Done()
	return 0, io.EOF
}

func (*webSocket) tryWrite([]byte) bool { return false }

// hangUp closes in order where it can, since a phone's library reports anything else as a failure.
func (s *webSocket) hangUp(cause error) {
	defer s.end()
	if _, onPurpose := errors.AsType[*ClosedError](cause); onPurpose || IsBreach(cause) {
		go func() { _ = s.conn.Close(websocket.StatusNormalClosure, "") }() // it gives up by itself
		return
	}
	_ = s.conn.CloseNow()
}

func (s *webSocket) keepAlive(link *stream) {
	for {
		select {
		case <-s.open.Done():
			return
		case <-time.After(socketPingEvery):
		}
		ctx, cancel := context.WithTimeout(s.open, socketPingTimeout)
		err := s.conn.Ping(ctx)
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			_ = link.abort(ErrNoAnswer)
		}
	}
}
