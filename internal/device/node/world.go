package node

import (
	"context"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// realWorld gives each slow thing a goroutine, so that the node never waits.
type realWorld struct {
	*Runner
	ctx          context.Context //nolint:containedctx // the node's calls carry none
	network      Network
	stopBrowsing context.CancelFunc
}

func (w *realWorld) Now() player.Instant {
	return player.Instant{Device: deviceTime(), Boot: bootID(), Wall: clocks.Millis(time.Now().UnixMilli())}
}

func (w *realWorld) Dial(ticket Ticket, addr string, want *keys.Public) {
	dial := w.network.Dial
	if isRelayed(addr) {
		dial = w.network.Relay
	}
	go func() {
		defer bulkhead.Catch(w.ctx)
		ctx, cancel := context.WithTimeout(w.ctx, dialTimeout)
		defer cancel()
		outcome := Dialed{Ticket: ticket, Err: net.ErrNoAnswer}
		if dial != nil {
			outcome.Link, outcome.Err = dial(ctx, addr, want)
		}
		w.Post(outcome)
	}()
}

func (w *realWorld) Browse(on bool) {
	if w.stopBrowsing != nil {
		w.stopBrowsing()
	}
	if on && w.network.Browse != nil {
		ctx, cancel := context.WithCancel(w.ctx)
		w.stopBrowsing = cancel
		go w.network.Browse(ctx, func(found Sighted) { w.Post(found) })
	}
}

func (w *realWorld) Announce(presence net.Presence) {
	if w.network.Announce != nil {
		w.network.Announce(presence)
	}
}

func (w *realWorld) ToArbiter(message protocol.ToArbiter) {
	if w.network.ToArbiter != nil {
		w.network.ToArbiter(message)
	}
}

func (w *realWorld) Publish(snapshot *view.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest = snapshot
	for _, see := range w.observers {
		see(snapshot)
	}
}
