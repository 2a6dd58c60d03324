// Package node is one device at work: it takes challenges, steps the player,
// stores, sends and publishes. Node.Step is synchronous and touches the world
// only through interfaces, so the simulator runs the same code as Runner does.
package node

import (
	"io"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// Config is who the device is and how it behaves.
type Config struct {
	Key     *keys.Private
	Cert    protocol.Cert
	Issuers protocol.Issuers
	Random  io.Reader // for nonces

	Addr      string // shown to the user
	Discovery bool
	Joined    bool
	Public    bool
	SlowLink  clocks.Millis

	// Tap, if set, sees every frame. It must not block.
	Tap func(Tapped)

	// AutoAccept takes challenges under whitepawn/1 from any key that has not changed.
	AutoAccept bool
	// Games, unless 0, is how many games the device plays before it takes no more.
	Games int
}

// Store is the part of the database that a node uses.
type Store interface {
	Commit(store.Batch) error
	Load(protocol.GameID) (protocol.Report, error)
	Seat(protocol.GameID, protocol.Side) (store.Seat, bool, error)
	Unfinished() ([]store.Unfinished, error)
	Lock(protocol.GameID, protocol.Side) (unlock func(), err error)
	KnownKey(name string) (keys.Public, bool, error)
	RememberKey(name string, key keys.Public) error
}

// World is everything outside the node but its store and its links. No method may block.
type World interface {
	Now() player.Instant
	// Dial answers, in time, with a Dialed event. want is nil if any key will do.
	Dial(ticket Ticket, addr string, want *keys.Public)
	// Browse starts or stops the Sighted events.
	Browse(on bool)
	Announce(net.Presence)
	ToArbiter(protocol.ToArbiter)
	Publish(*view.Snapshot)
}

// Node is not safe for concurrent use.
type Node struct {
	cfg   Config
	store Store
	world World
	now   clocks.Millis
	next  clocks.Millis

	links    []*link
	lastLink player.LinkID
	lastID   uint32 // of tickets and challenges

	seats    []*seat // the table's, and finished games that an opponent is still asking about
	table    *seat
	watching *watching
	incoming []*incoming
	outgoing *outgoing
	match    match

	reopenings player.Bucket

	sightings  [2][]net.Sighting // by Source
	peers      []view.Peer
	unfinished []view.Unfinished
	notices    []view.Notice
	finished   int
	arbiterUp  bool

	browsing   bool
	presence   net.Presence
	changed    bool
	quitBy     clocks.Millis
	hasQuit    bool
	audienceAt clocks.Millis
}

// New makes a node in the lobby. It does nothing until its first Step.
func New(cfg Config, games Store, world World) *Node {
	n := &Node{cfg: cfg, store: games, world: world, quitBy: player.Never, audienceAt: player.Never, changed: true}
	n.reopenings = player.NewBucket(reopenBurst, reopenEvery, world.Now().Device)
	n.listUnfinished()
	return n
}

// Step handles one event and whatever has come due. Only a Command can fail.
func (n *Node) Step(event Event) error {
	n.now = n.world.Now().Device
	err := event.apply(n)
	n.publish() // before the duties below, which a move should not wait for
	n.attend()
	n.publish()
	return err
}

// Deadline is the device time at which the node wants a Tick, or player.Never.
func (n *Node) Deadline() clocks.Millis { return n.next }

// HasQuit reports whether a Quit is complete.
func (n *Node) HasQuit() bool { return n.hasQuit }

// Close frees the seats. Their games stay open to resume.
func (n *Node) Close() {
	for _, s := range n.seats {
		s.unlock()
	}
	n.seats = nil
}

func (n *Node) due(at clocks.Millis) bool {
	if n.now >= at {
		return true
	}
	n.next = min(n.next, at)
	return false
}

func (n *Node) attend() {
	n.next = player.Never
	for _, s := range slices.Clone(n.seats) {
		n.attendSeat(s)
	}
	n.attendIncoming()
	n.attendOutgoing()
	n.attendWatching()
	n.attendAudience()
	n.attendLinks()
	n.attendDiscovery()
	for _, s := range n.seats {
		n.next = min(n.next, s.deadline())
	}
	if n.quitBy != player.Never {
		n.hasQuit = n.due(n.quitBy) || !slices.ContainsFunc(n.seats, func(s *seat) bool { return !s.view.Done })
	}
}

// quitPatience outlasts the player's own, and ends a Quit even on a full disk.
const quitPatience = 2 * clocks.Second

func (n *Node) quit() error {
	n.quitBy = min(n.quitBy, n.now+quitPatience)
	n.dropChallenges(nil)
	for _, s := range slices.Clone(n.seats) {
		n.tell(s, player.Acted{Action: view.Leave})
	}
	return nil
}

func (n *Node) nonce() (nonce protocol.Nonce) {
	if _, err := io.ReadFull(n.cfg.Random, nonce[:]); err != nil {
		panic("no randomness for a nonce: " + err.Error())
	}
	return nonce
}

func (n *Node) newID() uint32 {
	n.lastID++
	return n.lastID
}

func (n *Node) unixNow() protocol.UnixSeconds {
	return protocol.UnixSeconds(n.world.Now().Wall / clocks.Second)
}

func printableName(name string) string { return protocol.Printable(name, view.NameCells) }
