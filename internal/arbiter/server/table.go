package server

import (
	"net/http"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// linger keeps an idle game in memory, and a public one on the page after its end.
	linger       = 3 * clocks.Second
	lingerPublic = 30 * clocks.Second
)

// table is one game in memory. All of it is under mu.
type table struct {
	floor *floor
	id    protocol.GameID

	mu      sync.Mutex
	gone    bool
	referee *referee.Referee
	// unanchorable is why the game may only be uploaded.
	unanchorable error
	sessions     [2]*session
	filed        verdict
	stored       bool // false until the first step of a new game
	seated       clocks.Millis
	lastStep     clocks.Millis
	lost         clocks.Millis // the stalls that the referee has been told of
	timer        *time.Timer
	deadline     clocks.Millis
	leave        func() // frees the game's place in its account's count
}

// verdict is what tells one ruling from another without the cost of making it.
type verdict struct {
	status  game.Status
	outcome protocol.Outcome
	records int
}

func (t *table) seat(r *referee.Referee, filed store.Ruling, lost clocks.Millis) {
	t.referee, t.lost, t.stored = r, lost, filed.Status != ""
	t.filed = verdict{filed.Status, filed.Outcome, filed.Records}
	t.seated, _ = t.floor.pulse.read()
	t.lastStep = t.seated
	if err := t.floor.referee.CheckAnchorable(r.Game().Genesis()); err != nil {
		t.unanchorable = refuse(http.StatusForbidden, "%v", err)
	}
}

// step tells the referee of any stall first, so that it never acts on lost time.
func (t *table) step(event referee.Event) referee.Output {
	now, lost := t.floor.pulse.read()
	if lost > t.lost {
		stalled := referee.Stalled{For: lost - t.lost}
		t.lost = lost
		t.carryOut(now, stalled)
	}
	t.lastStep = now
	return t.carryOut(now, event)
}

// refundIfSlow makes a stall of the time that one player's message kept the
// other, on its turn, waiting for the table.
func (t *table) refundIfSlow(sender protocol.Side, began time.Time) {
	if took := clocks.MillisOf(time.Since(began)); took > stallAfter && t.referee.Game().State().Position.Turn() != sender {
		_, lost := t.floor.pulse.read()
		t.lost = min(t.lost, lost-took)
	}
}

func (t *table) carryOut(now clocks.Millis, event referee.Event) referee.Output {
	out := t.referee.Step(now, event)
	if out.Fault != nil {
		t.floor.log.Error("a game refused its referee's signature", "game", t.id, "err", out.Fault)
	}
	_, uploaded := event.(referee.Upload)
	filing := &store.Filing{Game: t.id, At: wallNow(), Writes: out.Store, Ruling: t.newRuling(uploaded || t.referee.Over())}
	if genesis := out.Store.Genesis; genesis != nil {
		_, err := t.floor.referee.Issuers().IssuerOf(genesis)
		filing.Certified, t.stored = err == nil, true
		t.floor.log.Debug("a game began", "game", t.id, "mode", genesis.Terms.Mode)
	}
	if upload, ok := event.(referee.Upload); ok {
		filing.Reported[upload.Side] = true
	}
	t.file(filing, out.Send)
	t.wakeAt(out.Deadline, now)
	if t.leave != nil && t.referee.Over() {
		t.leave()
	}
	return out
}

// newRuling is nil if the stored one will do. Unless exact, that may be some
// moves behind, which spares a write for each.
func (t *table) newRuling(exact bool) *store.Ruling {
	g := t.referee.Game()
	state, held := g.State(), g.Held()
	next := verdict{state.Status(), state.Outcome, int(held[0] + held[1] + held[2])}
	changed := next.status != t.filed.status || next.outcome != t.filed.outcome
	if !changed && (!exact || next.records == t.filed.records) {
		return nil
	}
	ruling := store.Rule(g)
	// The operator's terminal may be on the projector.
	if changed && next.status != game.Pending && t.referee.Public() {
		t.floor.log.Info("a game ended", "game", t.id, "white", ruling.Names[protocol.White], "black", ruling.Names[protocol.Black],
			"state", next.status, "result", next.outcome.Result, "termination", next.outcome.Termination)
	}
	t.filed = next
	return &ruling
}

// file sends the messages once the filing is durable.
func (t *table) file(filing *store.Filing, send [2]*protocol.FromArbiter) {
	rated := filing.Ruling != nil && filing.Ruling.Rated || filing.Reported != [2]bool{}
	if filing.Empty() {
		filing = nil
	}
	if filing == nil && send == [2]*protocol.FromArbiter{} {
		return
	}
	to, encoded := t.sessions, [2][]byte{}
	for side, message := range send {
		if message != nil && to[side] != nil {
			encoded[side] = encode(api.Down{Game: message})
		}
	}
	t.floor.clerk.submit(job{filing, func() {
		for side, message := range encoded {
			if message != nil {
				to[side].send(message)
			}
		}
		if rated {
			t.floor.ratings.outdate()
		}
	}})
}

func (t *table) wakeAt(deadline, now clocks.Millis) {
	t.deadline = deadline
	switch {
	case deadline == 0:
	case t.timer == nil:
		t.timer = time.AfterFunc((deadline - now).Duration(), t.wake)
	default:
		t.timer.Reset((deadline - now).Duration())
	}
}

func (t *table) wake() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.gone && t.deadline != 0 {
		t.step(referee.Tick{})
	}
}

// hear takes a live message. A session that is new to the seat replaces the old one.
func (t *table) hear(s *session, m protocol.ToArbiter) {
	if t.sessions[m.Side] != s {
		t.sessions[m.Side], m.Genesis = s, t.referee.Game().Genesis().Bytes
		s.follow(t)
	}
	t.step(referee.Message{ToArbiter: m})
}

func (t *table) part(s *session, silent clocks.Millis) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for side, seated := range t.sessions {
		if seated == s && !t.gone {
			t.sessions[side] = nil
			t.step(referee.Disconnected{Side: protocol.Side(side), Silent: silent})
		}
	}
}

func (t *table) idle(now clocks.Millis) bool {
	wait := linger
	if t.referee.Public() {
		wait = lingerPublic
	}
	return now-t.lastStep > wait && t.deadline == 0 && (t.referee.Over() || t.sessions == [2]*session{})
}

// shelve takes the game out of memory, with its stored ruling brought up to date.
func (t *table) shelve() {
	if t.stored {
		t.file(&store.Filing{Game: t.id, At: wallNow(), Ruling: t.newRuling(true)}, [2]*protocol.FromArbiter{})
	}
	t.floor.remove(t)
}

func (t *table) retire() {
	t.gone = true
	if t.timer != nil {
		t.timer.Stop()
	}
	if t.leave != nil {
		t.leave()
	}
	for _, s := range t.sessions {
		if s != nil {
			s.forget(t)
		}
	}
}
