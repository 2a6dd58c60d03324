package client

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/bulkhead"
	"pawnterm/protocol"
)

// connection is one WebSocket to the arbiter.
type connection struct {
	conn    *websocket.Conn
	queue   chan api.Up
	flushed chan struct{}
}

func (c *Client) serve(ctx context.Context, conn *websocket.Conn) error {
	conn.SetReadLimit(api.MaxFromArbiter)
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	current := &connection{conn: conn, queue: make(chan api.Up, maxQueued), flushed: make(chan struct{})}
	go current.write(ctx)

	c.mu.Lock()
	c.live = current
	if c.presence != nil {
		c.enqueue(api.Up{Presence: c.presence})
	}
	if c.cfg.Event != nil {
		c.enqueue(api.Up{Event: new(c.entry)})
	}
	c.mu.Unlock()
	if c.cfg.Up != nil {
		c.cfg.Up()
	}
	c.Upload()
	err := c.read(ctx, conn)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = nil
	return err
}

var errSilent = errors.New("it has gone silent")

func (c *Client) read(ctx context.Context, conn *websocket.Conn) error {
	lobby := roster{self: api.MemberIDOf(c.remote.key.Public(), c.instance), events: c.cfg.Events}
	defer lobby.clear()
	limit := referee.SilenceLimit.Duration()
	watchdog := time.AfterFunc(limit, func() { _ = conn.CloseNow() })
	for ; ; watchdog.Reset(limit) {
		_, data, err := conn.Read(context.Background())
		if !watchdog.Stop() {
			return errSilent
		}
		var message api.Down
		if err == nil {
			err = json.Unmarshal(data, &message)
		}
		if err != nil {
			return err
		}
		if message.Game != nil && c.cfg.Message != nil {
			message.Game.Error = protocol.Printable(message.Game.Error, maxErrorCells)
			c.cfg.Message(*message.Game)
		}
		if message.Lobby != nil {
			lobby.apply(*message.Lobby)
		}
		if message.Rated != nil && c.cfg.Rated != nil {
			c.cfg.Rated(*message.Rated)
		}
		if message.Decided != nil {
			select {
			case c.decided <- *message.Decided:
			default: // the next run asks again
			}
		}
		if message.Event != nil && c.cfg.Event != nil {
			c.cfg.Event(*message.Event)
		}
		if message.Call != nil && c.cfg.Links != nil {
			go c.answer(ctx, *message.Call)
		}
	}
}

func (l *connection) write(ctx context.Context) {
	defer close(l.flushed)
	defer bulkhead.Catch(ctx)
	idle := time.NewTimer(api.KeepAlive)
	defer idle.Stop()
	for ; ; idle.Reset(api.KeepAlive) {
		message, open := api.Up{}, true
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
