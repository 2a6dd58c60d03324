package net

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/grandcat/zeroconf"
)

const (
	serviceName = "_pawnterm"
	serviceKind = "_udp"
	service     = serviceName + "." + serviceKind
	domain      = "local."

	// registrationSettle is the least life of a registration: zeroconf's Shutdown races with its start.
	registrationSettle = 50 * time.Millisecond
	registrationRetry  = 2 * time.Second
)

var errNoInterface = errors.New("no interface is up with an IPv4 address and multicast")

// DiscoveryConfig keeps discovery to where the device listens. The zero value means everywhere.
type DiscoveryConfig struct {
	Interface string // as Config.Interface
	Listen    string // as Config.Addr, or Endpoint.Addr
}

// A Discovery announces this program by mDNS and looks for others.
// A nil *Discovery is discovery turned off: it sends nothing and sees nobody.
type Discovery struct {
	config   DiscoveryConfig
	instance string
	closed   context.Context // the lifetime of the announcer and of every Browse
	close    context.CancelFunc
	changed  chan struct{}
	running  sync.WaitGroup

	mu       sync.Mutex
	presence *Presence // nil until Announce
	err      error
}

// NewDiscovery touches no socket until Announce or Browse.
func NewDiscovery(config DiscoveryConfig) *Discovery {
	d := &Discovery{config: config, instance: newInstance(), changed: make(chan struct{}, 1)}
	d.closed, d.close = context.WithCancel(context.Background())
	return d
}

func newInstance() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// Announce says p on the LAN from now on, in place of what was said before. It never blocks.
func (d *Discovery) Announce(p Presence) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.presence == nil && d.closed.Err() == nil {
		d.running.Go(d.announce)
		go watchInterfaces(d.closed, d.wake)
	} else if d.presence != nil && *d.presence != p {
		d.wake()
	}
	d.presence = &p
}

// Err says why the latest attempt to announce or browse failed, if it did. Both keep trying.
func (d *Discovery) Err() error {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.err
}

// Close withdraws the announcement and ends every Browse.
func (d *Discovery) Close() {
	if d == nil {
		return
	}
	d.mu.Lock()
	d.close()
	d.mu.Unlock()
	d.running.Wait()
}

func (d *Discovery) wake() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (d *Discovery) note(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.err = err
}

func (d *Discovery) reach() (reach, error) {
	all, err := Interfaces()
	r := reachOf(all, d.config)
	switch {
	case err != nil || len(r.addrs) > 0:
		return r, err
	case d.config.Interface != "":
		return r, fmt.Errorf("%q is not a connected interface with an IPv4 address and multicast", d.config.Interface)
	default:
		return r, errNoInterface
	}
}

// A registration is one unchanging announcement: zeroconf can't safely alter a running one.
type registration struct {
	server     *zeroconf.Server // nil while there is none
	presence   Presence
	reach      reach
	generation uint32
}

func (r *registration) withdraw() {
	if r.server != nil {
		r.server.Shutdown()
		r.server = nil
	}
}

func (d *Discovery) announce() {
	var current registration
	defer current.withdraw()
	var retry <-chan time.Time
	for {
		select {
		case <-d.closed.Done():
			return
		case <-d.changed:
		case <-retry:
		}
		err := d.renew(&current)
		d.note(err)
		if retry = nil; err != nil {
			retry = time.After(registrationRetry)
		}
	}
}

// renew registers anew if the presence, the interfaces or their addresses have changed.
func (d *Discovery) renew(r *registration) error {
	reach, err := d.reach()
	d.mu.Lock()
	presence := *d.presence
	d.mu.Unlock()
	if r.server != nil && r.presence == presence && r.reach.equal(reach) {
		return nil
	}
	r.withdraw()
	if err != nil {
		return err
	}
	*r = registration{presence: presence, reach: reach, generation: r.generation + 1}
	// A new name each time gets past every cache that holds the old records.
	if r.server, err = register(instanceName(d.instance, r.generation), service, presence.Port, presence.txt(), reach); err != nil {
		return err
	}
	// zeroconf waits up to half a second before it announces. Our own question makes it answer, to all, now.
	settled, cancel := context.WithTimeout(context.Background(), registrationSettle)
	defer cancel()
	if entries, err := query(settled, service, reach); err == nil {
		drain(entries)
	}
	<-settled.Done()
	return nil
}
