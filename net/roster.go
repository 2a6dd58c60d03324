package net

import (
	"cmp"
	"slices"
	"time"
)

// A roster holds the programs heard lately, by instance.
type roster map[string]heard

type heard struct {
	Sighting
	generation uint32
	at         time.Time
}

// add reports whether the roster's list changed. When it is full, those who are on it keep their places.
func (r roster) add(s Sighting, generation uint32, now time.Time) bool {
	before, known := r[s.Instance]
	if known && generation < before.generation || !known && len(r) >= maxSightings {
		return false
	}
	r[s.Instance] = heard{s, generation, now}
	return !known || !s.equal(before.Sighting)
}

// expire drops the silent, and says how soon another may be.
func (r roster) expire(now time.Time) (changed bool, next time.Duration) {
	next = sightingLife
	for instance, h := range r {
		if left := sightingLife - now.Sub(h.at); left > 0 {
			next = min(next, left)
		} else {
			delete(r, instance)
			changed = true
		}
	}
	return changed, next
}

func (r roster) missedSince(t time.Time) bool {
	for _, h := range r {
		if h.at.Before(t) {
			return true
		}
	}
	return false
}

func (r roster) list() []Sighting {
	list := make([]Sighting, 0, len(r))
	for _, h := range r {
		list = append(list, h.Sighting)
	}
	slices.SortFunc(list, func(a, b Sighting) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Instance, b.Instance))
	})
	return list
}

func (s Sighting) equal(other Sighting) bool {
	return s.Instance == other.Instance && s.Presence == other.Presence && slices.Equal(s.Addrs, other.Addrs)
}
