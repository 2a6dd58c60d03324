package net

import (
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"
)

const (
	checkEvery = 500 * time.Millisecond
	// A neighbour is asked after this much silence, and anyone else once its records have run out.
	neighbourSilence = 4 * time.Second
	strangerSilence  = recordTTL*time.Second + 30*time.Second

	// These count from the first unanswered question.
	overdueAfter = time.Second
	doubtAfter   = 2 * time.Second
	dropAfter    = 4 * time.Second

	// goodbyeMemory keeps an answer that a goodbye overtook from bringing its sender back.
	goodbyeMemory = 2 * time.Second
)

// A roster holds the programs heard on one interface, by instance name, and decides who is still there.
//
// If each asked all the others, a hall's traffic would grow with the square of its crowd. So the names form
// a ring, and each program asks only the next ones, by unicast. When one stays silent, the question is
// multicast: that is a doubt. If it gets no answer either, everyone who heard it asks for themselves.
type roster map[string]*member

type member struct {
	announcement
	lane   *lane
	direct netip.AddrPort // where it takes unicast

	heard   time.Time
	asking  time.Time // since when it has been asked in vain, or from when it will be; zero if neither
	doubted time.Time
	left    bool // it said goodbye when it was last heard
}

func (m *member) hear(now time.Time) { m.heard, m.asking = now, time.Time{} }

func (m *member) unansweredFor(d time.Duration, now time.Time) bool {
	return !m.asking.IsZero() && now.Sub(m.asking) >= d
}

func (m *member) askFrom(t time.Time) {
	if m.asking.IsZero() {
		m.asking = t
	}
}

// doubt notes a multicast question about a member, which gets time to answer it.
func (r roster) doubt(name string, now time.Time) {
	if m := r[name]; m != nil {
		m.doubted = now
		m.askFrom(now.Add(multicastGap))
	}
}

// excuse leaves a time in which this program did not run out of everyone's silence.
func (r roster) excuse(stall time.Duration) {
	for _, m := range r {
		if !m.asking.IsZero() {
			m.asking = m.asking.Add(stall)
		}
	}
}

// suspectRestart asks the other programs of a newcomer's device at once: it may have replaced one that was killed.
func (r roster) suspectRestart(newcomer announcement, now time.Time) {
	for _, m := range r {
		if m.Key == newcomer.Key {
			m.askFrom(now)
		}
	}
}

// check drops the dead, and says whom to ask by unicast and whom to doubt.
func (r roster) check(self string, now time.Time) (ask []*member, doubt []string) {
	maps.DeleteFunc(r, func(_ string, m *member) bool {
		return m.unansweredFor(dropAfter, now) || m.left && now.Sub(m.heard) >= goodbyeMemory
	})
	names := slices.Sorted(maps.Keys(r))
	after, _ := slices.BinarySearch(names, self)
	// Our neighbours reach up to the first live program that checks its own. Each silent one before it
	// widens that, so the loss of a whole network is not found out one name at a time.
	checkersWanted := 1
	for _, name := range slices.Concat(names[after:], names[:after]) {
		m := r[name]
		if m.left {
			continue
		}
		silence := strangerSilence
		if checkersWanted > 0 {
			silence = neighbourSilence
			switch {
			case m.unansweredFor(overdueAfter, now):
				checkersWanted += 2
			case m.checks && now.Sub(m.heard) < neighbourSilence:
				checkersWanted = 0
			case m.checks:
				checkersWanted--
			}
		}
		if now.Sub(m.heard) >= silence {
			m.askFrom(now)
		}
		if m.unansweredFor(0, now) {
			ask = append(ask, m)
		}
		if m.unansweredFor(doubtAfter, now) && now.Sub(m.doubted) >= time.Second && len(doubt) < maxDoubts {
			doubt = append(doubt, name)
		}
	}
	// On a congested network many are slow at once, and asking them all would make it worse.
	rand.Shuffle(len(ask), func(i, j int) { ask[i], ask[j] = ask[j], ask[i] })
	return ask[:min(len(ask), maxChecks)], doubt
}

func (r roster) present() (list []announcement) {
	for _, m := range r {
		if !m.left {
			list = append(list, m.announcement)
		}
	}
	return list
}
