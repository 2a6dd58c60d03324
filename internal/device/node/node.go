// Package node is one device at work: it takes challenges, steps the player,
// stores, sends and publishes. Node.Step is synchronous and touches the world
// only through interfaces, so the simulator runs the same code as Runner does.
package node

import (
	"io"
	"slices"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Config is who the device is and how it behaves.
type Config struct {
	Key     *keys.Private
	Cert    protocol.Cert
	Issuers protocol.Issuers
	Random  io.Reader // for nonces

	Addr      string // shown to the user
	Reachable string
	WebSocket string
	Discovery bool
	Joined    bool
	Public    bool
	SlowLink  clocks.Millis

	// Pipe, if set, is a link that is open already. A challenge with no peer goes there.
	Pipe net.Link
	// Bot, if set, is the opponent in solo games.
	Bot Bot

	// ToEvent tells the arbiter of our part in its tournament. It must not block.
	ToEvent func(api.Entry)

	// Tap, if set, sees every frame. It must not block.
	Tap func(Tapped)

	// AutoAccept takes challenges under whitepawn/1 from any key that has not changed.
	AutoAccept bool
	// Games, unless 0, is how many games the device plays before it takes no more.
	Games int
}

// Bot is a second device in this process. It plays one game at a time. No method may block.
type Bot interface {
	Key() keys.Public
	// Start opens a link to it.
	Start(view.BotLevel) net.Link
	// Resume seats it again opposite userSide, whose memo that is. It opens the link itself.
	Resume(g *game.Game, userSide protocol.Side, memo player.Memo) error
}

// Store is the part of the database that a node uses.
type Store interface {
	Commit(store.Batch) error
	Load(protocol.GameID) (protocol.Report, error)
	Seat(protocol.GameID, protocol.Side) (store.Seat, bool, error)
	Unfinished() ([]store.Unfinished, error)
	Lock(protocol.GameID, protocol.Side) (unlock func(), err error)
	KnownKey(name string) (keys.Public, bool, error)
	KnownKeys() (map[string]keys.Public, error)
	Scores() (store.Scores, error)
	RememberKey(name string, key keys.Public) error
}

// World is everything outside the node but its store and its links. No method may block.
type World interface {
	Now() player.Instant
	// Dial always answers, in time, with a Dialed event. want is nil if any key will do.
	Dial(ticket Ticket, addr string, want *keys.Public)
	// Browse starts or stops the Sighted events.
	Browse(on bool)
	Announce(net.Presence)
	ToArbiter(protocol.ToArbiter)
	Publish(*view.Snapshot)
}

// Node is not safe for concurrent use.
type Node struct {
	*device
	challenges challenges
	audience   audience
	watching   *watching

	seats      []*seat // the table's, and those of games that are still being closed or asked about
	table      *seat
	match      match
	unfinished []view.Unfinished
	finished   int
	reopenings *rate.Limiter

	lastLink player.LinkID
	browsing bool
	presence net.Presence
	refusal  error // of this step's command
	quitBy   clocks.Millis
	hasQuit  bool
}

// New makes a node in the lobby. It does nothing until its first Step.
func New(cfg Config, games Store, world World) *Node {
	d := &device{cfg: cfg, store: games, world: world, peers: peerList{store: games}, faults: newFaultList(), changed: true}
	n := &Node{device: d, audience: audience{device: d, sendAt: player.Never}, reopenings: newLimiter(reopenBurst, reopenEvery), quitBy: player.Never}
	n.challenges = challenges{device: d, games: n}
	n.listUnfinished()
	return n
}

// Step handles one event and whatever has come due. Only an Asked can fail.
func (n *Node) Step(event Event) error {
	if n.now = n.world.Now().Device; n.now-n.next > oversleep {
		n.awake = n.now
	}
	n.refusal = nil
	event.apply(n)
	n.publish() // before the duties below, which a move should not wait for
	n.attend()
	n.publish()
	return n.refusal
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

func (n *Node) attend() {
	n.next = player.Never
	for _, s := range slices.Clone(n.seats) {
		n.attendSeat(s)
	}
	n.attendEvent()
	n.challenges.attend()
	n.attendWatching()
	n.audience.attend(n.table, n.quitting())
	n.attendLinks()
	n.attendDiscovery()
	for _, s := range n.seats {
		n.next = min(n.next, s.deadline())
	}
	if n.quitting() {
		n.hasQuit = n.due(n.quitBy) || !slices.ContainsFunc(n.seats, func(s *seat) bool { return !s.view.Done && !s.view.CanPutAside })
	}
}

// quitPatience outlasts the player's own, and ends a Quit even on a full disk.
const quitPatience = 2 * clocks.Second

func (n *Node) quitting() bool { return n.quitBy != player.Never }

func (n *Node) quit() {
	n.quitBy = min(n.quitBy, n.now+quitPatience)
	n.challenges.dropOthers(nil)
	for _, s := range slices.Clone(n.seats) {
		if !s.view.CanPutAside {
			n.tell(s, player.Acted{Action: view.Leave})
		}
	}
}
