package node

import (
	"slices"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// Event is something that happened to the device.
type Event interface {
	apply(n *Node)
}

// Tick says that the deadline has come.
type Tick struct{}

// Opened is a new link, dialed by either end.
type Opened struct{ Link net.Link }

// Received is a frame on a link.
type Received struct {
	Link    net.Link
	Frame   []byte
	Ordered bool
}

// Closed says that a link has ended.
type Closed struct {
	Link  net.Link
	Cause error
}

// Ticket matches a Dialed event to its Dial.
type Ticket uint32

// Dialed is the outcome of a Dial.
type Dialed struct {
	Ticket Ticket
	Link   net.Link
	Err    error
}

// Source is where a list of peers comes from.
type Source uint8

// The sources.
const (
	LAN Source = iota
	ArbiterLobby
)

// Sighted is the whole list of peers that one source knows.
type Sighted struct {
	Source    Source
	Sightings []net.Sighting
	Hint      string // why the LAN may seem empty
}

// ArbiterConnected says that the live connection to the arbiter came up or went down.
type ArbiterConnected struct{ Up bool }

// ArbiterSaid is a message from the arbiter.
type ArbiterSaid struct{ Message protocol.FromArbiter }

// Ratings is those of all the arbiter's members.
type Ratings map[keys.Public]api.Rating

// Scored is our score against every opponent, as the store has it now.
type Scored store.Scores

// Rated is what a game of ours did to its players' ratings.
type Rated api.RatingChange

// Renewed is a fresh certificate for this device.
type Renewed struct{ Cert protocol.Cert }

// Notify passes news from outside the node on to the user.
type Notify struct {
	Kind view.NoticeKind
	Text string
}

// CarrierLost says that the device's only way out has ended for good. A game in
// progress runs its course; with none, there is nothing left to do.
type CarrierLost struct{ Cause error }

func (e CarrierLost) apply(n *Node) {
	switch {
	case n.cfg.Games > 0 && n.finished >= n.cfg.Games:
	case n.playing():
		n.notify(view.NoticeInfo, "%v", e.Cause)
	default:
		n.notify(view.NoticeFailed, "%v", e.Cause)
	}
}

func (Tick) apply(*Node) {}

func (e Dialed) apply(n *Node) {
	for _, s := range n.searches() {
		s.answered(e)
	}
	for _, s := range n.seats {
		if s.dials.answered(e) && e.Err != nil {
			s.nextRedial = n.now
		}
	}
}

func (e Sighted) apply(n *Node) {
	if n.peers.sight(e.Source, e.Sightings); e.Source == LAN {
		n.peers.hint = protocol.Printable(e.Hint, noticeCells)
	}
	for _, s := range n.searches() {
		s.nextTry = min(s.nextTry, n.now)
	}
}

// searches lists those that have not found their link yet.
func (n *Node) searches() (open []*search) {
	if o := n.challenges.outgoing; o != nil && o.link == nil {
		open = append(open, &o.search)
	}
	if w := n.watching; w != nil && w.link == nil && !w.over {
		open = append(open, &w.search)
	}
	return open
}

func (e Ratings) apply(n *Node) {
	if before, after := n.peers.ratings[n.cfg.Cert.Device].Value, e[n.cfg.Cert.Device].Value; before != 0 && after != before {
		n.peers.ownChange = after - before
	}
	n.peers.ratings, n.peers.stale = e, true
}

func (e Scored) apply(n *Node) {
	n.peers.scores, n.peers.stale, n.changed = store.Scores(e), true, true
}

func (e Rated) apply(n *Node) {
	if s := n.table; s != nil && s.id == e.Game {
		s.ratings, n.changed = &view.RatingChange{Before: view.Rating(e.Before[s.side]), After: view.Rating(e.After[s.side])}, true
	}
}

func (e Renewed) apply(n *Node) {
	n.cfg.Cert = e.Cert
}

func (e Notify) apply(n *Node) {
	n.notify(e.Kind, "%s", e.Text)
}

func (e ArbiterConnected) apply(n *Node) {
	n.arbiterUp, n.changed = e.Up, true
	n.eventConnected(e.Up)
	for _, s := range slices.Clone(n.seats) {
		if !s.view.Done || !e.Up {
			n.tell(s, player.ArbiterConnected(e))
		}
	}
}

func (e ArbiterSaid) apply(n *Node) {
	if s := n.seatAt(e.Message.Game, e.Message.Side); s != nil {
		n.tell(s, player.ArbiterSaid(e))
	}
}
