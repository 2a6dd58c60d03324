package arbiter

import (
	"context"
	"encoding/hex"
	"errors"
	stdnet "net"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/referee"
	"pawnterm/keys"
	"pawnterm/net"
)

// Dial opens a link through the arbiter, sealed from end to end. addr is from
// the lobby or from an earlier link. If that program has gone, or addr is only
// AddrPrefix, the call goes to whichever other program holds want.
func (c *Client) Dial(ctx context.Context, addr string, want *keys.Public) (net.Link, error) {
	if c.events.Links == nil {
		return nil, errors.New("this client has no handler for links")
	}
	query := url.Values{"instance": {c.instance}, "to": {strings.TrimPrefix(addr, AddrPrefix)}}
	if want != nil {
		query.Set("key", hex.EncodeToString(want[:]))
	}
	return c.relay(ctx, query, addr, true, want)
}

func (c *Client) answer(ctx context.Context, call Call) {
	// It is the caller who learns of a failure, and tries again.
	_, _ = c.relay(ctx, url.Values{"token": {call.Token}}, AddrPrefix+string(call.From), false, nil)
}

func (c *Client) relay(ctx context.Context, query url.Values, addr string, dialed bool, want *keys.Public) (net.Link, error) {
	conn, err := c.remote.socket(ctx, RelayPath, query)
	if err != nil {
		return nil, err
	}
	link, err := net.Seal(ctx, Stream(conn), c.remote.key, dialed, want, addressing{c.events.Links, addr})
	if err != nil {
		return nil, err
	}
	return relayed{link, addr}, nil
}

// relayed gives a sealed link the address at which to dial it again.
type relayed struct {
	net.Link
	addr string
}

func (r relayed) Addr() string { return r.addr }

type addressing struct {
	next net.Handler
	addr string
}

func (a addressing) Opened(l net.Link)            { a.next.Opened(relayed{l, a.addr}) }
func (a addressing) Closed(l net.Link, err error) { a.next.Closed(relayed{l, a.addr}, err) }
func (a addressing) Received(l net.Link, frame []byte, ordered bool) {
	a.next.Received(relayed{l, a.addr}, frame, ordered)
}

// Stream makes one leg of a relay a byte stream that ends when the other end
// stops answering pings. It must be read without pause.
func Stream(conn *websocket.Conn) stdnet.Conn {
	ctx, cancel := context.WithCancel(context.Background())
	s := stream{Conn: websocket.NetConn(ctx, conn, websocket.MessageBinary), socket: conn, cancel: cancel}
	go func() {
		defer s.Close()
		for sleep(ctx, KeepAlive) {
			if ping(ctx, conn) != nil {
				return
			}
		}
	}()
	return s
}

func ping(ctx context.Context, conn *websocket.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, referee.SilenceLimit.Duration())
	defer cancel()
	return conn.Ping(ctx)
}

type stream struct {
	stdnet.Conn
	socket *websocket.Conn
	cancel context.CancelFunc
}

// Close skips the WebSocket's closing handshake, which blocks: a link has its own.
func (s stream) Close() error {
	s.cancel()
	return s.socket.CloseNow()
}
