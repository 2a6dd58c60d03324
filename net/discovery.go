package net

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const reopenEvery = 2 * time.Second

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
	closed   context.Context
	close    context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	started  bool
	presence Presence
	browsers map[chan struct{}]bool // each is woken when somebody comes, changes or goes
	workers  map[string]*worker     // by interface
	err      error                  // why there are no workers
}

// A wish is what the program wants of every segment.
type wish struct {
	presence Presence
	browsing bool
}

// A worker is a running segment, as its Discovery knows it.
type worker struct {
	mdnsInterface
	stop   context.CancelFunc
	wishes chan wish
	seen   []announcement
	err    error
}

// NewDiscovery touches no socket until Announce or Browse.
func NewDiscovery(config DiscoveryConfig) *Discovery {
	d := &Discovery{config: config, instance: newInstance(), browsers: map[chan struct{}]bool{}, workers: map[string]*worker{}}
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
	if d != nil {
		d.update(func() { d.presence = p })
	}
}

// Err says why mDNS does not leave this machine, if it does not. Discovery keeps trying.
func (d *Discovery) Err() error {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	err, works := d.err, false
	for _, name := range slices.Sorted(maps.Keys(d.workers)) {
		switch w := d.workers[name]; {
		case errors.Is(w.err, errLocalNetwork): // macOS lets it out on interfaces that lead to no player
			return w.err
		case w.on.Loopback && len(d.workers) > 1:
		case w.err == nil:
			works = true
		default:
			err = w.err
		}
	}
	if works {
		return nil
	}
	return err
}

// Close says goodbye and ends every Browse.
func (d *Discovery) Close() {
	if d == nil {
		return
	}
	d.mu.Lock()
	d.close()
	d.mu.Unlock()
	d.running.Wait()
}

// update makes a change, and passes the resulting wish on.
func (d *Discovery) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	if !d.started && d.closed.Err() == nil {
		d.started = true
		d.running.Go(func() { watchInterfaces(d.closed, func() { d.update(d.followInterfaces) }) })
	}
	for _, w := range d.workers {
		select {
		case <-w.wishes: // it is out of date
		default:
		}
		w.wishes <- wish{d.presence, len(d.browsers) > 0}
	}
}

// followInterfaces keeps one worker on each interface in use, and replaces it when its addresses change.
func (d *Discovery) followInterfaces() {
	var used []mdnsInterface
	used, d.err = d.config.mdnsInterfaces()
	for name, w := range d.workers {
		if !slices.ContainsFunc(used, w.equal) {
			w.stop()
			delete(d.workers, name)
			d.wakeBrowsers()
		}
	}
	for _, r := range used {
		if d.workers[r.on.Name] == nil {
			ctx, stop := context.WithCancel(d.closed)
			w := &worker{mdnsInterface: r, stop: stop, wishes: make(chan wish, 1)}
			d.workers[r.on.Name] = w
			d.running.Go(func() { d.work(ctx, w) })
		}
	}
}

func (d *Discovery) work(ctx context.Context, w *worker) {
	s := &segment{mdnsInterface: w.mdnsInterface, replies: rate.NewLimiter(maxRepliesPerSecond, maxRepliesPerSecond)}
	s.self = announcement{name: d.instance + "." + service, ips: w.addrs}
	packets := make(chan packet, 64)
	for {
		var err error
		if s.lanes, err = openLanes(ctx, w.on, w.addrs, packets); err == nil {
			break
		}
		d.report(w, s, err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reopenEvery):
		}
	}
	defer closeLanes(s.lanes)
	for _, l := range s.lanes {
		if port := addrPortOf(l.direct.LocalAddr()).Port(); l.is4() {
			s.self.direct4 = port
		} else {
			s.self.direct6 = port
		}
	}
	s.run(ctx, packets, w.wishes, func() { d.report(w, s, failure(s.lanes)) })
	if d.closed.Err() != nil { // else a successor announces the new addresses
		s.goodbye()
	}
}

func (d *Discovery) report(w *worker, s *segment, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if s.changed || (err == nil) != (w.err == nil) {
		w.seen, w.err, s.changed = s.roster.present(), err, false
		d.wakeBrowsers()
	}
}

// An mdnsInterface is one on which a device speaks mDNS, and the addresses that it gives there.
type mdnsInterface struct {
	on    Interface
	addrs []netip.Addr
}

func (r mdnsInterface) equal(other mdnsInterface) bool {
	return r.on.system.Index == other.on.system.Index && slices.Equal(r.addrs, other.addrs)
}

func (c DiscoveryConfig) mdnsInterfaces() ([]mdnsInterface, error) {
	all, err := Interfaces()
	used := mdnsInterfacesAmong(all, c)
	switch {
	case err != nil || len(used) > 0:
		return used, err
	case c.Interface != "":
		return nil, fmt.Errorf("%q is not a connected interface with an address and multicast", c.Interface)
	}
	return nil, errors.New("no interface in use is connected and has multicast")
}

// mdnsInterfacesAmong always takes in the loopback interface, over which the programs on one machine meet.
func mdnsInterfacesAmong(all []Interface, config DiscoveryConfig) (used []mdnsInterface) {
	var outer []netip.Addr
	for _, i := range all {
		// macOS keeps several idle tunnels, which have only a link-local address.
		if addrs := i.Usable(config); len(addrs) > 0 && i.Multicast && !i.Loopback && (!i.tunnel() || !needsZone(addrs[0])) {
			outer = addrs[:min(len(addrs), maxAddrs)]
			used = append(used, mdnsInterface{i, outer})
		}
	}
	for _, i := range all {
		addrs := i.Usable(config)
		if len(addrs) == 0 {
			addrs = slices.DeleteFunc(slices.Clone(outer), needsZone)
		}
		if i.Loopback && i.Up && len(addrs) > 0 {
			used = append(used, mdnsInterface{i, addrs})
		}
	}
	return used
}
