package node

import (
	"context"
	"runtime"
	"time"

	"pawnterm/clocks"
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
	if w.network.Dial == nil {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(w.ctx, dialTimeout)
		defer cancel()
		if link, err := w.network.Dial(ctx, addr, want); ticket != 0 {
			w.Post(Dialed{ticket, link, err})
		}
	}()
}

func (w *realWorld) Browse(on bool) {
	if w.stopBrowsing != nil {
		w.stopBrowsing()
	}
	if on && w.network.Browse != nil {
		ctx, cancel := context.WithCancel(w.ctx)
		w.stopBrowsing = cancel
		go w.network.Browse(ctx, func(found []net.Sighting) { w.Post(Sighted{LAN, found}) })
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

// Publish yields twice, so that what was just sent leaves before the screen is
// drawn, and the screen is drawn before the disk is waited for. Running them
// here is quicker than waking another core.
func (w *realWorld) Publish(snapshot *view.Snapshot) {
	runtime.Gosched()
	defer runtime.Gosched()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest = snapshot
	for _, see := range w.observers {
		see(snapshot)
	}
}
