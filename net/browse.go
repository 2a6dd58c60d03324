package net

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/grandcat/zeroconf"
)

const (
	// A zeroconf resolver reports each instance once and no goodbyes, so each round has a fresh one.
	browseRound = time.Second
	// sightingLife outlasts two rounds without an answer.
	sightingLife = 3*browseRound + 250*time.Millisecond
	// askers is about how many programs in a crowd ask in each round.
	askers = 4

	// SurveyWait covers two rounds of questions, so that one lost packet hides nobody.
	SurveyWait = browseRound + 300*time.Millisecond
)

// Browse calls changed with all the other players on the LAN, sorted by name, whenever that list
// changes. It returns when ctx ends or d is closed. It multicasts every second, so run it only when needed.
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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.closed, cancel)()
	seen := roster{}
	var shown []Sighting
	publish := func() {
		list := slices.DeleteFunc(seen.list(), func(s Sighting) bool { return s.Instance == d.instance || !wanted(s) })
		if !slices.EqualFunc(list, shown, Sighting.equal) {
			shown = list
			changed(slices.Clone(list))
		}
	}
	for lastRound := time.Now(); ctx.Err() == nil && d.closed.Err() == nil; {
		// Everyone hears every answer. If all asked, a hall's traffic would grow with the square of its crowd.
		ask := seen.missedSince(lastRound) || rand.IntN(len(seen)+1) < askers
		lastRound = time.Now()
		d.round(ctx, ask, seen, publish)
	}
}

func (d *Discovery) round(ctx context.Context, ask bool, seen roster, publish func()) {
	ctx, cancel := context.WithTimeout(ctx, browseRound)
	entries := d.listen(ctx, ask)
	defer drain(entries)
	defer cancel()
	expiry := time.NewTimer(0)
	defer expiry.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case entry := <-entries:
			if sighting, generation, ok := parseEntry(entry); ok && seen.add(sighting, generation, time.Now()) {
				publish()
			}
		case now := <-expiry.C:
			gone, next := seen.expire(now)
			if expiry.Reset(next); gone {
				publish()
			}
		}
	}
}

// listen reports the instances heard until ctx ends. It returns nil if it can't.
func (d *Discovery) listen(ctx context.Context, ask bool) <-chan *zeroconf.ServiceEntry {
	// zeroconf can't listen without asking. Nobody answers for the bare suffix, and yet it matches every answer to others.
	question := serviceKind
	if ask {
		question = service
	}
	var entries <-chan *zeroconf.ServiceEntry
	reach, err := d.reach()
	if err == nil {
		entries, err = query(ctx, question, reach)
	}
	d.note(err)
	return entries
}
