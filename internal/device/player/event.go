package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Event is something that happened to the device.
type Event interface {
	apply(p *Player) error
}

var _ = []Event{LinkOpened{}, LinkClosed{}, Received{}, ArbiterConnected{}, ArbiterSaid{}}

// LinkID names one link to the opponent.
type LinkID uint32

// Tick says that a deadline has come.
type Tick struct{}

// LinkOpened is a new link on which the opponent has proved its key.
type LinkOpened struct {
	Link LinkID
	Addr string // where the opponent can be dialed, if known
}

// LinkClosed says that a link no longer carries this game.
type LinkClosed struct{ Link LinkID }

// Received is a frame from the opponent.
type Received struct {
	Link    LinkID
	Frame   protocol.Frame
	Ordered bool // false for a datagram copy
}

// Moved is the user's move or, on the opponent's turn, premove.
type Moved view.Play

// Acted is any other request of the user.
type Acted struct{ Action view.Action }

// ArbiterConnected says that the live connection to the arbiter came up or went down.
type ArbiterConnected struct{ Up bool }

// ArbiterSaid is a message from the arbiter.
type ArbiterSaid struct{ Message protocol.FromArbiter }

// Output is what a step asks for: store, then send, then close.
type Output struct {
	Store     Writes
	Sends     []Send
	ToArbiter []protocol.ToArbiter
	Closes    []Close
	// Changed says that View has news.
	Changed bool
	// Committing says that the news includes a record of ours other than an
	// ACK, which must not be shown before it is durable.
	Committing bool
	Notices    []view.Notice
	Faults     []Fault
}

// Writes is one transaction.
type Writes struct {
	Records                     []*game.Entry
	Forks                       []protocol.Record
	Heads, Heartbeats, Receipts [][]byte
	Memo                        bool
}

// Empty reports whether there is nothing to store.
func (w *Writes) Empty() bool { return !w.Memo && !w.ChangesGame() }

// ChangesGame reports whether there is more to store than the memo.
func (w *Writes) ChangesGame() bool {
	return len(w.Records)+len(w.Forks)+len(w.Heads)+len(w.Heartbeats)+len(w.Receipts) > 0
}

// Send is a frame for one link.
type Send struct {
	Link   LinkID
	Frame  protocol.Frame
	Copies bool // worth sending as datagrams too
}

// Close ends a link that misbehaved.
type Close struct {
	Link   LinkID
	Reason string
}

func (Tick) apply(*Player) error { return nil }

// Stored tells the player how long a write with a record other than an ACK took.
func (p *Player) Stored(took clocks.Millis) {
	if took > p.terms.Profile.JMin/3 {
		p.slowWrite = took
	}
}
