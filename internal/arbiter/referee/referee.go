// Package referee makes the arbiter's decisions about one game. It is a state
// machine with no clock, socket or disk: the server's time and an event go in;
// what to store, what to send and the next deadline come out.
//
// The caller makes Output.Store durable before it sends anything of that or a
// later Output. In return, a referee restored from what was stored never
// contradicts a receipt or a verdict that has left.
package referee

import (
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

var players = [2]protocol.Side{protocol.White, protocol.Black}

// Config is what all of an arbiter's games share.
type Config struct {
	Key   *keys.Private
	KeyID protocol.KeyID
	// Nonce draws a nonce that no player can predict.
	Nonce func() protocol.Nonce
}

// Issuers holds the arbiter's own key.
func (c Config) Issuers() protocol.Issuers { return protocol.Issuers{c.KeyID: c.Key.Public()} }

// CheckAnchorable says why a game may only be uploaded, and not followed live.
func (c Config) CheckAnchorable(g *protocol.Genesis) error {
	if _, err := c.Issuers().IssuerOf(g); err != nil {
		return fmt.Errorf("both players must have joined this arbiter: %w", err)
	}
	return g.Terms.Check()
}

// Referee follows one game. It is not safe for concurrent use.
type Referee struct {
	cfg   Config
	game  *game.Game
	terms protocol.Terms
	now   clocks.Millis

	file     file
	seats    [2]seat
	presence [2]presence
	// anchored is false for a game that was only uploaded: it gets neither
	// receipts nor verdicts.
	anchored bool
	clock    gameClock
	online   onlineState
	hybrid   hybridState
	turn     turn

	out Output
}

// turn notes when the arbiter first saw the current turn, by its game clock.
type turn struct {
	givenBy game.Ref
	since   clocks.Millis
}

// New begins a game. Times are milliseconds since 1970 and never fall.
func New(cfg Config, genesis *protocol.Genesis, now clocks.Millis) *Referee {
	r := &Referee{
		cfg:   cfg,
		game:  game.New(genesis, game.Options{Issuers: cfg.Issuers()}),
		terms: genesis.Terms,
		now:   now,
		file:  file{known: map[protocol.Hash]bool{}, evidenceLimit: MaxEvidence},
		clock: gameClock{reading: now},
		turn:  turn{since: now},
	}
	for side := range r.presence {
		r.presence[side] = presence{heard: now, vouchedUntil: now + signLasts, awaySince: now}
	}
	r.out.Store.Genesis = genesis
	return r
}

// Restore goes on with a stored game. An online game's clock takes up where it
// was last stored, once the players are back.
func Restore(cfg Config, saved Saved, now clocks.Millis) (*Referee, error) {
	genesis, err := protocol.ParseGenesis(saved.Report.Genesis)
	if err != nil {
		return nil, fmt.Errorf("the stored genesis: %w", err)
	}
	r := New(cfg, genesis, now)
	if err := r.load(saved); err != nil {
		return nil, fmt.Errorf("stored game %s: %w", genesis.ID, err)
	}
	r.seats[protocol.White].public, r.seats[protocol.Black].public = saved.Public[0], saved.Public[1]
	r.anchored = r.game.ReceiptCount() > 0
	r.clock.lowest = r.lastReceipt().ServerTime
	r.clock.reading = max(now, r.clock.lowest)
	if r.keepsTime() {
		r.clock.reading = max(saved.Clock, r.clock.lowest)
	}
	for side, attendance := range saved.Attendance {
		r.presence[side] = presence{Attendance: attendance, awaySince: r.clock.reading}
	}
	r.file.attendance = saved.Attendance
	r.stop(0)
	r.clock.saved = r.clock.reading
	r.turn = turn{r.game.State().TurnGivenBy, r.clock.reading}
	r.out = Output{}
	return r, nil
}

// Game is the game so far. Only Step may add to it.
func (r *Referee) Game() *game.Game { return r.game }

// Over reports whether play can't go on: the game has ended, or was closed in a suspension.
func (r *Referee) Over() bool {
	state := r.game.State()
	return state.Phase == game.Ended || state.Closed
}

// Public reports whether both players have made the game public.
func (r *Referee) Public() bool {
	return r.seats[protocol.White].public && r.seats[protocol.Black].public
}

// Elapsed is how long the current turn has lasted at now, and whether that
// time runs. Outside online games it is an onlooker's estimate.
func (r *Referee) Elapsed(now clocks.Millis) (clocks.Millis, bool) {
	state, since := r.game.State(), r.turn.since
	if state.Phase != game.Running {
		return 0, false
	}
	if r.terms.Mode == protocol.Hybrid {
		return r.elapsedOnDevice(now)
	}
	if state.TurnStamped {
		since = state.TurnSince
	}
	if r.paused() {
		return r.clock.reading - since, false
	}
	return r.clock.reading + max(now-r.now, 0) - since, true
}

// Step handles one event. The caller has checked that the event's side is its
// sender's, and Config.CheckAnchorable before a Message or an Anchor.
func (r *Referee) Step(now clocks.Millis, event Event) Output {
	r.advance(now)
	event.apply(r)
	r.wakeOnline()
	r.wakeHybrid()
	r.declareResult()
	r.saveRecords()
	r.saveClock()
	r.saveAttendance()
	for _, side := range players {
		r.out.Send[side] = r.update(side)
	}
	r.out.Deadline = earliest(r.onlineDeadline(), r.hybridDeadline())
	out := r.out
	r.out = Output{}
	return out
}

func (r *Referee) advance(now clocks.Millis) {
	now = max(now, r.now)
	if !r.paused() {
		r.clock.reading += now - r.now
	}
	r.now = now
}

// anchor takes what a player sends. A verdict that was due comes first: what
// arrives after the deadline must not undo it.
func (r *Referee) anchor(m protocol.ToArbiter) error {
	r.ruleIfOverdue()
	r.noteReturn(m.Side.Other(), m.Held[m.Side.Other()])
	first := !r.anchored
	r.anchored = true
	r.setPublic(m.Side, m.Public)
	waiting, err := r.admit([3][][]byte{m.Records[protocol.White], m.Records[protocol.Black]})
	if len(waiting) > 0 && !r.game.State().Forked {
		err = errors.Join(err, fmt.Errorf("%s's record %d follows records that the arbiter lacks", waiting[0].Signer, waiting[0].Seq))
	}
	err = errors.Join(err, r.admitEvidence(m.Heads, nil))
	r.stamp()
	if first && r.game.State().Position.Ply() >= 2 {
		r.stop(0) // the game began without the arbiter, which so has seen nobody go
	}
	r.seats[m.Side].checkedIn = r.now
	return errors.Join(err, r.takeCheckpoints(m.Checkpoints))
}

func (r *Referee) setPublic(side protocol.Side, public bool) {
	if r.seats[side].public != public {
		r.seats[side].public = public
		r.out.Store.Public = &[2]bool{r.seats[protocol.White].public, r.seats[protocol.Black].public}
	}
}

// earliest is the first of some deadlines, where 0 is none.
func earliest(deadlines ...clocks.Millis) (first clocks.Millis) {
	for _, deadline := range deadlines {
		if deadline != 0 && (first == 0 || deadline < first) {
			first = deadline
		}
	}
	return first
}
