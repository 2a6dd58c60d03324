// Package player is an honest device in one game, as a state machine: an
// instant and an event go in; what to store, what to send and the next deadline
// come out. It reads no clock and does no I/O, so the simulator can run it.
package player

import (
	"math"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Never is the deadline of a player that waits for nothing.
const Never clocks.Millis = math.MaxInt64

// sleepGap, beyond a deadline, means that this device was not running.
const sleepGap = 2 * clocks.Second

// Config is what a player needs besides its game.
type Config struct {
	Key  *keys.Private
	Side protocol.Side
	// SlowLink, unless 0, is the most that the lag account gains in a move.
	SlowLink clocks.Millis
}

// Player holds one side of one game. Its instants are readings of the game clock.
type Player struct {
	Config
	opponent protocol.Side
	game     *game.Game
	state    game.State // always that of game
	terms    protocol.Terms
	memo     Memo

	zero  clocks.Millis // the device time at which the game clock read 0
	now   clocks.Millis
	awake clocks.Millis // since when this process has been running without a break
	next  clocks.Millis // the earliest duty that is not due yet

	seen          protocol.Seq // the opponent's records that ours acknowledge
	theirSeen     protocol.Seq
	lastNonAck    protocol.Seq // of ours
	lastHeard     clocks.Millis
	lastPinged    clocks.Millis
	settled       game.Ref      // the turn at which the lag account was last settled
	withheld      bool          // ACKs have waited, so that one must now cover them all
	holdAcksUntil clocks.Millis // they wait for the records behind a late one, or for a first ping

	links      []*link
	monitor    *clocks.Monitor
	nextPing   clocks.Millis
	everPonged bool
	slowWrite  clocks.Millis
	chatter    Bucket
	diagnoses  Bucket

	stage        stage
	premove      premove
	postponed    view.Action // 0 for none
	cutOff       cutOff
	witness      witness
	confirmation confirmation
	leaveBy      clocks.Millis // the user has left, and waits no longer than this

	uncheckedEnd *game.Entry // the opponent's; see checkEnd

	unsaved []*game.Entry
	out     Output
}

// New takes up side cfg.Side of g. memo is NewMemo's, or the last one stored.
func New(g *game.Game, cfg Config, memo Memo, now Instant) *Player {
	p := &Player{Config: cfg, opponent: cfg.Side.Other(), game: g, state: g.State(), terms: g.Genesis().Terms, memo: memo, leaveBy: Never, next: Never}
	p.now = memo.gameTime(now)
	for _, e := range g.Chain(p.Side) {
		p.now = max(p.now, e.At)
		p.seen = max(p.seen, e.Seen)
		if e.Op != protocol.OpAck {
			p.lastNonAck = e.Seq
		}
	}
	for _, e := range g.Chain(p.opponent) {
		p.theirSeen = max(p.theirSeen, e.Seen)
	}
	if !memo.sameBoot(now) {
		p.rebuildClock(memo.Game + now.Wall - memo.Mark.Wall)
	}
	p.zero, p.awake = now.Device-p.now, p.now
	p.awaitPing()
	p.monitor = clocks.NewMonitor(p.terms.Profile.LiveRules(), p.memo.Least)
	p.chatter = NewBucket(chatterBurst, chatterEvery, p.now)
	p.diagnoses = NewBucket(diagnosisBurst, diagnosisEvery, p.now)
	p.stage = p.currentStage()
	p.settled, p.withheld = p.state.TurnGivenBy, p.withholds()
	p.stage.shownLong = true // it may have been shown before the restart
	return p
}

// Step handles one event. The caller makes Output.Store durable before it sends
// anything of this or a later Output. After an error, which says why a user's
// request had no effect, the Output still holds the duties that were due.
func (p *Player) Step(now Instant, event Event) (Output, error) {
	before := p.now
	p.now = max(p.now, now.Device-p.zero)
	p.countWaiting(before)
	if p.next != Never && p.now-p.next > sleepGap {
		p.awake = p.now
		p.monitor.Woke()
	}
	p.out = Output{}
	err := event.apply(p)
	p.attend()
	p.ping()
	p.anchor()
	p.watchArbiter()
	p.persist(now)
	return p.out, err
}

// Deadline is the device time at which the player wants a Tick, or Never.
func (p *Player) Deadline() clocks.Millis {
	if p.next == Never {
		return Never
	}
	return p.zero + p.next
}

// Game is the game. The caller must not change it.
func (p *Player) Game() *game.Game { return p.game }

// Memo is what must be stored with the game when Output.Store.Memo says so.
func (p *Player) Memo() Memo { return p.memo }

// Done reports whether the player has nothing more to sign or to wait for.
func (p *Player) Done() bool { return p.memo.Done }

// GameTime converts device time to this side's game clock.
func (p *Player) GameTime(device clocks.Millis) clocks.Millis { return stamp(device - p.zero) }

// due reports whether at has come, and otherwise asks to be woken for it.
func (p *Player) due(at clocks.Millis) bool {
	if p.now >= at {
		return true
	}
	p.next = min(p.next, at)
	return false
}

func (p *Player) peerClocks() bool { return p.terms.Mode != protocol.Online }

func (p *Player) ourClockRuns(s *game.State) bool {
	return s.Phase == game.Running && s.Position.Turn() == p.Side && s.TurnStarted && !s.TurnFree
}

// timeUpAt is when the mover's time is used up, by the mover's own game clock.
func timeUpAt(s *game.State) clocks.Millis { return s.TurnStart + s.Clocks[s.Position.Turn()] }

func (p *Player) held(signer protocol.Side) protocol.Seq {
	return protocol.Seq(len(p.game.Chain(signer)))
}

// stamp fits a time into the wire's 32 bits, for a game resumed after 49 days.
func stamp(t clocks.Millis) clocks.Millis { return min(t, protocol.MaxAt) }

func (p *Player) notify(kind view.NoticeKind, text string) {
	p.out.Notices, p.out.Changed = append(p.out.Notices, view.Notice{Kind: kind, Text: text}), true
}
