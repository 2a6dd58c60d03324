package node

import (
	"cmp"
	"slices"

	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
)

// peerList is who else is there. News only replaces a field; the work of
// listing waits until the list is shown, so it never delays a move.
type peerList struct {
	store     Store
	sightings [2][]net.Sighting // by Source
	ratings   Ratings
	ownChange int // the last change of our own rating
	scores    store.Scores
	known     map[string]keys.Public // nil until it is needed, and again after a game
	knownErr  error
	listed    []view.Peer
	hint      string
	stale     bool
}

func (p *peerList) sight(source Source, sightings []net.Sighting) {
	p.sightings[source], p.stale = sightings, true
}

func (p *peerList) forgetKeys() { p.known, p.stale = nil, true }

// present merges the sources. A program on the LAN gains its device's addresses at the arbiter.
func (p *peerList) present() []net.Sighting {
	type who struct {
		name string
		key  keys.Public
	}
	merged := slices.DeleteFunc(slices.Clone(p.sightings[LAN]), func(s net.Sighting) bool { return s.Arbiter })
	onLAN := map[who]int{}
	for i, s := range slices.Backward(merged) {
		onLAN[who{s.Name, s.Key}] = i
	}
	for _, s := range p.sightings[ArbiterLobby] {
		if i, both := onLAN[who{s.Name, s.Key}]; both {
			merged[i].Addrs = slices.Concat(merged[i].Addrs, s.Addrs)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (p *peerList) addrsOf(key keys.Public) (addrs []string) {
	for _, sightings := range p.sightings {
		for i := range sightings {
			if sightings[i].Key == key && !sightings[i].Arbiter {
				addrs = append(addrs, sightings[i].Addrs...)
			}
		}
	}
	return addrs
}

// refresh brings listed up to date, and reports whether it had to.
func (p *peerList) refresh() bool {
	if !p.stale {
		return false
	}
	p.listed, p.stale = nil, false
	for _, s := range p.present() {
		if p.known == nil {
			p.known, p.knownErr = p.store.KnownKeys()
		}
		direct := slices.DeleteFunc(slices.Clone(s.Addrs), isRelayed)
		known, found := p.known[s.Name]
		peer := view.Peer{
			Identity: view.Identity{Name: printableName(s.Name), Key: s.Key}, ID: s.Handle(), Addrs: direct,
			Trust: trustOf(s.Key, known, found, p.knownErr), Playing: s.Playing, Public: s.Public,
			Member: len(direct) < len(s.Addrs),
		}
		var account string
		if peer.Member { // on the LAN anyone can announce a member's name
			peer.Rating, account = view.Rating(p.ratings[s.Key]), s.Name
		}
		peer.Score = view.Score(p.scores.Against(s.Key, account))
		p.listed = append(p.listed, peer)
	}
	slices.SortFunc(p.listed, func(a, b view.Peer) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return true
}

// trust asks the store each time, since another process may share it.
func (p *peerList) trust(name string, key keys.Public) view.Trust {
	known, found, err := p.store.KnownKey(name)
	return trustOf(key, known, found, err)
}

// trustOf errs on the side of asking: a store that can't be read counts as a changed key.
func trustOf(key, known keys.Public, found bool, err error) view.Trust {
	switch {
	case err != nil || found && known != key:
		return view.TrustChanged
	case found:
		return view.TrustKnown
	}
	return view.TrustNew
}
