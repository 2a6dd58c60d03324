package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

const (
	maxNotices  = 8
	noticeCells = 600
)

func (n *Node) notify(kind view.NoticeKind, format string, args ...any) {
	notice := view.Notice{Number: 1, Kind: kind, Text: protocol.Printable(fmt.Sprintf(format, args...), noticeCells)}
	if len(n.notices) > 0 {
		notice.Number = n.notices[len(n.notices)-1].Number + 1
	}
	n.notices, n.changed = slices.Concat(n.notices[max(0, len(n.notices)-maxNotices+1):], []view.Notice{notice}), true
}

func (n *Node) publish() {
	if !n.changed {
		return
	}
	n.changed = false
	n.world.Publish(n.snapshot())
}

func (n *Node) snapshot() *view.Snapshot {
	snapshot := &view.Snapshot{
		Me:   view.Identity{Name: printableName(n.cfg.Cert.User), Key: n.cfg.Cert.Device},
		Addr: n.cfg.Addr, Discovery: n.cfg.Discovery, Joined: n.cfg.Joined,
		Peers: n.peers, Unfinished: n.unfinished, Outgoing: n.describeOutgoing(), Finished: n.finished, Notices: n.notices,
	}
	for _, in := range n.incoming {
		snapshot.Incoming = append(snapshot.Incoming, n.describeIncoming(in))
	}
	if s := n.table; s != nil {
		snapshot.Table = &view.Table{Game: s.view, Spectators: n.spectators(), Chat: n.match.chat, Muted: n.match.muted, Score: n.match.score}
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

func (n *Node) describeIncoming(in *incoming) view.Challenge {
	c := view.Challenge{
		ID: in.id, Peer: in.link.identity(), Addr: in.link.Addr(), Trust: in.trust, Terms: in.challenge.Terms, Differences: in.differences,
		RoundTrip: in.link.roundTrip, Stage: view.Waiting, Rematch: n.isRematch(in.link, in.challenge.Terms, false), Crossed: n.crosses(in),
	}
	if in.accept != nil {
		c.Stage = view.Starting
	}
	return c
}

func (n *Node) describeOutgoing() *view.Challenge {
	o := n.outgoing
	if o == nil {
		return nil
	}
	c := &view.Challenge{ID: o.id, Peer: view.Identity{Name: o.name()}, Trust: o.trust, Terms: o.terms, Differences: o.terms.Differences(), Stage: o.stage}
	if known := n.peersCalled(o.target); len(known) == 1 {
		c.Peer = known[0].Identity
	}
	if l := o.link; l != nil {
		c.Peer, c.Addr, c.RoundTrip, c.Rematch = l.identity(), l.Addr(), l.roundTrip, n.isRematch(l, o.terms, true)
	}
	return c
}
