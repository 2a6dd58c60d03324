package node

import (
	"errors"
	"strings"

	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

func (n *Node) publish() {
	if n.changed {
		n.changed = false
		n.world.Publish(n.snapshot())
	}
}

func (n *Node) snapshot() *view.Snapshot {
	snapshot := &view.Snapshot{
		Me:   view.Identity{Name: printableName(n.cfg.Cert.User), Key: n.cfg.Cert.Device},
		Addr: n.cfg.Addr, Reachable: n.cfg.Reachable, WebSocket: n.cfg.WebSocket, LANHint: n.peers.hint,
		Discovery: n.cfg.Discovery, Joined: n.cfg.Joined, ArbiterUp: n.arbiterUp, Public: n.cfg.Public,
		Rating: view.Rating(n.peers.ratings[n.cfg.Cert.Device]), RatingMove: n.peers.ownChange,
		Peers: n.peers.listed, Unfinished: n.unfinished, Finished: n.finished, Notices: n.notices,
		Faults: n.faults.shown,
		Event:  n.entrant.shown,
	}
	snapshot.Incoming, snapshot.Outgoing = n.challenges.describe()
	if s := n.table; s != nil {
		snapshot.Table = &view.Table{
			Game: s.view, Solo: n.isSolo(s), InEvent: s == n.entrant.board.seat, Spectators: len(n.audience.spectators),
			Chat: n.match.chat, Muted: n.match.muted, Score: view.Score(n.peers.scores.Against(s.opponent().Device, "")), Ratings: s.ratings,
		}
		if err := s.outbox.trouble; err != nil && !s.view.Done {
			snapshot.Trouble = troubleInWords(err)
		}
	} else if w := n.watching; w != nil && w.game != nil {
		snapshot.Table = &view.Table{Game: w.view(), Spectating: true}
	}
	return snapshot
}

func troubleInWords(err error) string {
	if errors.Is(err, store.ErrDiskFull) {
		return "The game can't be saved: the disk is full. You can still move, but nothing is sent until you free some space."
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // a hint may follow, meant for a command that has stopped
	return protocol.Printable("The game can't be saved: "+cause+". You can still move, but nothing is sent until that is mended.", noticeCells)
}

// attendDiscovery browses only in the lobby and while a peer is being looked for.
func (n *Node) attendDiscovery() {
	inLobby, playing := n.table == nil && n.watching == nil, n.playing() && !n.isSolo(n.table)
	if inLobby && n.peers.refresh() {
		n.changed = true
	}
	if browse := inLobby || playing && !n.table.player.Responsive() || len(n.searches()) > 0; browse != n.browsing {
		n.browsing = browse
		n.world.Browse(browse)
	}
	presence := net.Presence{Name: n.cfg.Cert.User, Key: n.cfg.Key.Public(), Playing: playing, Public: playing && n.table.public()}
	if presence != n.presence {
		n.presence = presence
		n.world.Announce(presence)
	}
}
