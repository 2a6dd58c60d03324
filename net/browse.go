package net

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"pawnterm/protocol"
)

const (
	// SurveyWait covers a second round of questions, so that a lost packet hides nobody.
	SurveyWait = multicastGap + 200*time.Millisecond
	// listGap gathers a crowd's answers into a few changes of the list.
	listGap = 50 * time.Millisecond

	maxInstanceCells = 4 * 63 // a DNS label, with every byte escaped
)

// Browse calls changed with all the other players on the LAN, sorted by name,
// whenever that list changes, or Err does. It returns when ctx ends or d is closed.
func (d *Discovery) Browse(ctx context.Context, changed func([]Sighting)) {
	d.browse(ctx, func(s Sighting) bool { return !s.Arbiter }, changed)
}

// BrowseAll is Browse for players and arbiters alike.
func (d *Discovery) BrowseAll(ctx context.Context, changed func([]Sighting)) {
	d.browse(ctx, func(Sighting) bool { return true }, changed)
}

// Survey is BrowseAll for a while, and returns who is there at the end.
func (d *Discovery) Survey(ctx context.Context, wait time.Duration) (present []Sighting) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	d.BrowseAll(ctx, func(list []Sighting) { present = list })
	return present
}

func (d *Discovery) browse(ctx context.Context, wanted func(Sighting) bool, changed func([]Sighting)) {
	if d == nil {
		<-ctx.Done()
		return
	}
	wake := make(chan struct{}, 1)
	wake <- struct{}{} // another browser may have filled the list already
	d.update(func() { d.browsers[wake] = true })
	defer d.update(func() { delete(d.browsers, wake) })
	var shown []Sighting
	var failed bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.closed.Done():
			return
		case <-wake:
		}
		list, fails := slices.DeleteFunc(d.sightings(), func(s Sighting) bool { return !wanted(s) }), d.Err() != nil
		if fails != failed || !slices.EqualFunc(list, shown, Sighting.equal) {
			shown, failed = list, fails
			changed(slices.Clone(list))
			time.Sleep(listGap)
		}
	}
}

func (d *Discovery) wakeBrowsers() {
	for wake := range d.browsers {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

// sightings lists a program that is heard on several interfaces once, with all its addresses.
func (d *Discovery) sightings() (list []Sighting) {
	d.mu.Lock()
	defer d.mu.Unlock()
	merged := map[string]announcement{}
	for _, w := range d.workers {
		for _, a := range w.seen {
			a.ips = slices.Concat(a.ips, merged[a.name].ips)
			merged[a.name] = a
		}
	}
	for name, a := range merged {
		s := Sighting{Instance: protocol.Printable(strings.TrimSuffix(name, "."+service), maxInstanceCells), Presence: a.Presence}
		slices.SortFunc(a.ips, func(a, b netip.Addr) int { return cmp.Or(rank(a)-rank(b), a.Compare(b)) })
		for _, ip := range slices.Compact(a.ips) {
			if ip.IsLoopback() == a.ips[0].IsLoopback() && len(s.Addrs) < maxAddrs {
				s.Addrs = append(s.Addrs, netip.AddrPortFrom(ip, a.Port).String())
			}
		}
		list = append(list, s)
	}
	slices.SortFunc(list, func(a, b Sighting) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Instance, b.Instance))
	})
	return list
}

func (s Sighting) equal(other Sighting) bool {
	return s.Instance == other.Instance && s.Presence == other.Presence && slices.Equal(s.Addrs, other.Addrs)
}
