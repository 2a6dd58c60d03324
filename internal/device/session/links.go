package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const pipeCloseTimeout = 3 * time.Second

// LAN is where a session listens for QUIC, and whether it uses mDNS there.
type LAN struct {
	Listen, Interface string
	Discovery         bool
	WebSocket         string // a TCP address to listen on too, or ""
}

// links is a session's ways to other devices. Each is nil if it has none such.
type links struct {
	endpoint  *net.Endpoint
	reachable string
	discovery *net.Discovery
	arbiter   *client.Client
	pipe      net.Link
	pipeOpen  context.Context //nolint:containedctx // it ends with the pipe, and says why
	closers   []func()
}

func (l *links) open(ctx context.Context, cfg *Config, runner *node.Runner) error {
	if lan := cfg.LAN; lan != nil {
		refused := func(from string, cause error) { runner.Post(node.Refused{From: from, Cause: cause}) }
		endpoint, err := net.Listen(net.Config{Key: cfg.Device.Key, Addr: lan.Listen, Interface: lan.Interface, WebSocket: lan.WebSocket, Refused: refused}, runner)
		if err != nil {
			return err
		}
		if lan.Discovery {
			l.discovery = net.NewDiscovery(net.DiscoveryConfig{Interface: lan.Interface, Listen: endpoint.Addr()})
		}
		l.endpoint, l.reachable = endpoint, net.Reachable(endpoint.Addr(), lan.Interface)
		l.closers = append(l.closers, func() { _ = endpoint.Close() }, l.discovery.Close) // nothing is left to lose
	}
	if cfg.Pipe != nil {
		if err := l.openPipe(ctx, cfg, runner); err != nil {
			return err
		}
	}
	if cfg.Arbiter != nil {
		return l.connectArbiter(context.WithoutCancel(ctx), *cfg.Arbiter, cfg.Device.Key, runner) // Close still uploads
	}
	return nil
}

// pipeHandler notes the end of a pipe on its way to the node.
type pipeHandler struct {
	net.Handler
	ended context.CancelCauseFunc
}

func (h pipeHandler) Closed(l net.Link, cause error) {
	h.Handler.Closed(l, cause)
	h.ended(fmt.Errorf("the pipe has ended: %w", cause))
}

func (l *links) openPipe(ctx context.Context, cfg *Config, runner *node.Runner) error {
	open, ended := context.WithCancelCause(context.WithoutCancel(ctx))
	pipe, err := cfg.Pipe(ctx, pipeHandler{runner, ended})
	if err != nil {
		return err
	}
	l.pipe, l.pipeOpen = pipe, open
	l.closers = append(l.closers, func() {
		pipe.Close("the program has ended")
		select {
		case <-open.Done():
		case <-time.After(pipeCloseTimeout):
		}
	})
	return nil
}

func (l *links) connectArbiter(ctx context.Context, cfg client.Config, key *keys.Private, runner *node.Runner) error {
	cfg.Key, cfg.Events = key, client.Events{
		Up: func() { runner.Post(node.ArbiterConnected{Up: true}) },
		Down: func(cause error) {
			runner.Post(node.ArbiterConnected{})
			runner.Post(node.Sighted{Source: node.ArbiterLobby})
			if client.Lasting(cause) {
				runner.Post(node.ArbiterRefused{Cause: cause})
			} else if _, refused := errors.AsType[*api.Refusal](cause); refused {
				runner.Post(node.Notify{Kind: view.NoticeError, Text: "The arbiter refuses this device for now: " + cause.Error()})
			}
		},
		Message: func(m protocol.FromArbiter) { runner.Post(node.ArbiterSaid{Message: m}) },
		Lobby:   func(found []net.Sighting) { runner.Post(node.Sighted{Source: node.ArbiterLobby, Sightings: found}) },
		Ratings: func(all map[keys.Public]api.Rating) { runner.Post(node.Ratings(all)) },
		Rated:   func(change api.RatingChange) { runner.Post(node.Rated(change)) },
		Event:   func(status api.EventStatus) { runner.Post(node.EventSaid(status)) },
		Renewed: func(cert protocol.Cert) { runner.Post(node.Renewed{Cert: cert}) },
		Problem: func(err error) { runner.Post(node.Notify{Kind: view.NoticeError, Text: err.Error()}) },
		Links:   runner,
	}
	if l.discovery != nil {
		cfg.Browse = l.discovery.BrowseAll
	}
	arbiter, err := client.Connect(ctx, cfg)
	if err != nil {
		return err
	}
	finished := 0
	runner.Observe(func(s *view.Snapshot) {
		if s.Finished != finished {
			finished = s.Finished
			arbiter.Upload()
		}
	})
	l.arbiter, l.closers = arbiter, append(l.closers, arbiter.Close)
	return nil
}

func (l *links) describe(device node.Config) node.Config {
	device.Discovery, device.Joined, device.Pipe = l.discovery != nil, l.arbiter != nil, l.pipe
	if l.arbiter != nil {
		device.ToEvent = l.arbiter.Enter
	}
	if l.endpoint != nil {
		device.Addr, device.Reachable, device.WebSocket = l.endpoint.Addr(), l.reachable, l.endpoint.WebSocketURL()
	}
	return device
}

func (l *links) network(unlisted bool) (network node.Network) {
	if l.endpoint != nil {
		network.Dial = l.endpoint.Reach
	}
	if l.discovery != nil {
		network.Browse = l.browse
	}
	if l.arbiter != nil {
		network.Relay, network.ToArbiter = l.arbiter.Dial, l.arbiter.Send
	}
	if !unlisted {
		network.Announce = l.announce
	}
	return network
}

func (l *links) browse(ctx context.Context, found func(node.Sighted)) {
	l.discovery.Browse(ctx, func(players []net.Sighting) {
		sighted := node.Sighted{Source: node.LAN, Sightings: players, Hint: net.SilenceHint()}
		if err := l.discovery.Err(); err != nil {
			sighted.Hint = err.Error()
		}
		found(sighted)
	})
}

func (l *links) announce(presence net.Presence) {
	if l.arbiter != nil {
		l.arbiter.Announce(presence)
	}
	if l.discovery != nil {
		presence.Port = l.endpoint.Port()
		l.discovery.Announce(presence)
	}
}

// WebSocketURL is where the session accepts WebSockets, or "".
func (s *Session) WebSocketURL() string {
	if s.links.endpoint == nil {
		return ""
	}
	return s.links.endpoint.WebSocketURL()
}
