package node

import (
	"cmp"
	"slices"

	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
)

func (e Sighted) apply(n *Node) error {
	n.sightings[e.Source] = e.Sightings
	n.listPeers()
	for _, search := range n.searches() {
		search.nextTry = min(search.nextTry, n.now)
	}
	return nil
}

// listPeers shows a peer that both sources know once, with the addresses of both.
func (n *Node) listPeers() {
	var peers []view.Peer
	for source, sightings := range n.sightings {
		known := len(peers)
		for _, s := range sightings {
			who := view.Identity{Name: printableName(s.Name), Key: s.Key}
			same := slices.IndexFunc(peers[:known], func(p view.Peer) bool { return p.Identity == who })
			switch {
			case s.Arbiter:
			case same >= 0 && Source(source) == ArbiterLobby:
				peers[same].Addrs = slices.Concat(peers[same].Addrs, s.Addrs)
			default:
				peers = append(peers, view.Peer{Identity: who, ID: s.Instance, Addrs: s.Addrs, Trust: n.trust(s.Name, s.Key), Playing: s.Playing, Public: s.Public})
			}
		}
	}
	slices.SortFunc(peers, func(a, b view.Peer) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	n.peers, n.changed = peers, true
}

// trust errs on the side of asking: a store that can't be read counts as a changed key.
func (n *Node) trust(name string, key keys.Public) view.Trust {
	known, found, err := n.store.KnownKey(name)
	switch {
	case err != nil || found && known != key:
		return view.TrustChanged
	case found:
		return view.TrustKnown
	}
	return view.TrustNew
}

// attendDiscovery browses only in the lobby and while a peer is being looked for.
func (n *Node) attendDiscovery() {
	playing := n.table != nil && !n.table.view.Done
	browse := n.table == nil && n.watching == nil || playing && !n.table.player.Responsive() || len(n.searches()) > 0
	if browse != n.browsing {
		n.browsing = browse
		n.world.Browse(browse)
	}
	presence := net.Presence{Name: n.cfg.Cert.User, Key: n.cfg.Key.Public(), Playing: playing, Public: playing && n.table.public()}
	if presence != n.presence {
		n.presence = presence
		n.world.Announce(presence)
	}
}
