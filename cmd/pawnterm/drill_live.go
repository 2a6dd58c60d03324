package main

import (
	"cmp"
	"context"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/lab/drill"
	"pawnterm/net"
)

// sparWith finds the live peer. Neither this device's key nor its games are touched.
func (a *app) sparWith(ctx context.Context, f *drillFlags) (*drill.Sparring, error) {
	peer := drill.NewSparring(ctx)
	peer.MoveWait = clocks.MillisOf(f.moveWait)
	if f.pipe != "" {
		peer.Dial = func(ctx context.Context) (net.Link, error) {
			ctx, cancel := context.WithTimeout(ctx, pipeHelloTimeout)
			defer cancel()
			return net.PipeCommand(ctx, f.pipe, peer.Key, true, peer)
		}
		return peer, nil
	}
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	var discovery *net.Discovery
	if cfg.Discovery {
		discovery = net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: cfg.Listen})
		defer discovery.Close()
	}
	target, err := net.Resolve(ctx, discovery, f.against)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	// Any free port will do, and the usual one stays free for a peer on this machine.
	endpoint, err := net.Listen(net.Config{Key: peer.Key, Addr: cmp.Or(cfg.Listen, ":0"), Interface: cfg.Interface}, peer)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, endpoint)
	peer.Redials = true
	peer.Dial = func(ctx context.Context) (net.Link, error) { return endpoint.DialAny(ctx, target.Addrs, target.Key) }
	return peer, nil
}
