package arbiter

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/referee"
	"pawnterm/protocol"
)

// line is one connection.
type line struct {
	conn    *websocket.Conn
	queue   chan Up
	flushed chan struct{}
}

func (c *Client) serve(ctx context.Context, conn *websocket.Conn) error {
	conn.SetReadLimit(MaxFromArbiter)
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	current := &line{conn: conn, queue: make(chan Up, maxQueued), flushed: make(chan struct{})}
	go current.write(ctx)

	c.mu.Lock()
	c.line = current
	if c.presence != nil {
		c.enqueue(Up{Presence: c.presence})
	}
	c.mu.Unlock()
	if c.events.Up != nil {
		c.events.Up()
	}
	err := c.read(ctx, conn)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.line = nil
	return err
}

var errSilent = errors.New("it has gone silent")

func (c *Client) read(ctx context.Context, conn *websocket.Conn) error {
	lobby := roster{self: MemberIDOf(c.remote.key.Public(), c.instance), tell: c.events.Lobby}
	defer lobby.clear()
	limit := referee.SilenceLimit.Duration()
	watchdog := time.AfterFunc(limit, func() { _ = conn.CloseNow() })
	for ; ; watchdog.Reset(limit) {
		_, data, err := conn.Read(context.Background())
		if !watchdog.Stop() {
			return errSilent
		}
		var message Down
		if err == nil {
			err = json.Unmarshal(data, &message)
		}
		if err != nil {
			return err
		}
		if message.Game != nil && c.events.Message != nil {
			message.Game.Error = protocol.Printable(message.Game.Error, maxErrorCells)
			c.events.Message(*message.Game)
		}
		if message.Lobby != nil {
			lobby.apply(*message.Lobby)
		}
		if message.Call != nil && c.events.Links != nil {
			go c.answer(ctx, *message.Call)
		}
	}
}

func (l *line) write(ctx context.Context) {
	defer close(l.flushed)
	idle := time.NewTimer(KeepAlive)
	defer idle.Stop()
	for ; ; idle.Reset(KeepAlive) {
		message, open := Up{}, true
		select {
		case message, open = <-l.queue:
		case <-idle.C:
		case <-ctx.Done():
			return
		}
		if !open {
			// The arbiter answers this once it has read all before it.
			_ = l.conn.Close(websocket.StatusNormalClosure, "")
			return
		}
		data, err := json.Marshal(message)
		if err != nil || l.conn.Write(context.Background(), websocket.MessageText, data) != nil {
			_ = l.conn.CloseNow()
			return
		}
	}
}
