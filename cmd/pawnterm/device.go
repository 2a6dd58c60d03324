package main

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"pawnterm/internal/config"
	"pawnterm/internal/device/node"
	"pawnterm/internal/store"
	"pawnterm/keys"
	"pawnterm/net"
)

// device is a node with what connects it to the world.
type device struct {
	*node.Runner
	app      *app
	settings *config.Config
	store    *store.Store
	config   node.Config
	network  node.Network

	dialers   []dialer
	announces []func(net.Presence)
	closers   []func()
}

// dialer opens links to the addresses that begin with prefix.
type dialer struct {
	prefix string
	dial   func(ctx context.Context, addr string, want *keys.Public) (net.Link, error)
}

// newDevice opens the home. The device has no way out until one is added.
func (a *app) newDevice() (*device, error) {
	d := &device{Runner: node.NewRunner(), app: a}
	var err error
	if d.settings, err = a.config(); err != nil {
		return nil, err
	}
	d.config = node.Config{Random: rand.Reader, Public: d.settings.Public, SlowLink: d.settings.SlowLink}
	if d.config.Key, err = a.key(); err != nil {
		return nil, err
	}
	if d.config.Cert, err = a.certificate(); err != nil {
		return nil, err
	}
	if d.config.Issuers, err = a.issuers(); err != nil {
		return nil, err
	}
	d.store, err = a.store()
	return d, err
}

// listen adds QUIC and, unless it is off, discovery.
func (d *device) listen() error {
	endpoint, err := net.Listen(net.Config{Key: d.config.Key, Addr: d.settings.Listen, Interface: d.settings.Interface}, d)
	if err != nil {
		return err
	}
	d.config.Addr, d.config.Discovery = endpoint.Addr(), d.settings.Discovery
	d.dialers = append(d.dialers, dialer{"", endpoint.Dial})
	d.closers = append(d.closers, func() { _ = endpoint.Close() }) // nothing is left to lose
	if !d.settings.Discovery {
		return nil
	}
	discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: d.settings.Interface, Listen: endpoint.Addr()})
	d.network.Browse = discovery.Browse
	d.announces = append(d.announces, func(p net.Presence) {
		p.Port = endpoint.Port()
		discovery.Announce(p)
	})
	d.closers = append(d.closers, discovery.Close)
	return nil
}

func (d *device) dial(ctx context.Context, addr string, want *keys.Public) (net.Link, error) {
	for _, way := range slices.Backward(d.dialers) {
		if strings.HasPrefix(addr, way.prefix) {
			return way.dial(ctx, addr, want)
		}
	}
	return nil, net.ErrNoAnswer
}

// start runs the node until ctx ends, it quits, or the device is closed.
func (d *device) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	d.network.Dial = d.dial
	d.network.Announce = func(p net.Presence) {
		for _, announce := range d.announces {
			announce(p)
		}
	}
	go func() {
		d.Run(ctx, d.config, d.store, d.network)
	}()
	d.closers = append(d.closers, func() {
		cancel()
		<-d.Done()
	})
}

func (d *device) close() {
	for _, closer := range slices.Backward(d.closers) {
		closer()
	}
}
