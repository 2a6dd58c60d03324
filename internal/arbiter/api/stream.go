package api

import (
	"context"
	"net"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/referee"
)

// Stream makes one leg of a relay a byte stream that ends when the other end
// stops answering pings. It must be read without pause.
func Stream(conn *websocket.Conn) net.Conn {
	ctx, cancel := context.WithCancel(context.Background())
	s := stream{Conn: websocket.NetConn(ctx, conn, websocket.MessageBinary), socket: conn, cancel: cancel}
	go func() {
		defer s.Close()
		for {
			if ping(ctx, conn) != nil {
				return
			}
		}
	}()
	return s
}

// ping waits for KeepAlive first.
func ping(ctx context.Context, conn *websocket.Conn) error {
	select {
	case <-time.After(KeepAlive):
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, referee.SilenceLimit.Duration())
	defer cancel()
	return conn.Ping(ctx)
}

type stream struct {
	net.Conn
	socket *websocket.Conn
	cancel context.CancelFunc
}

// Close skips the WebSocket's closing handshake, which blocks: a link has its own.
func (s stream) Close() error {
	s.cancel()
	return s.socket.CloseNow()
}
