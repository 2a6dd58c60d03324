package server

import (
	"net/http"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/bulkhead"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// linger keeps an idle game in memory, and a public one on the page after its end.
	linger       = 3 * clocks.Second
	lingerPublic = 30 * clocks.Second
)

// liveGame is one game in memory. All of it is under mu.
type liveGame struct {
	registry *registry
	id       protocol.GameID

	mu      sync.Mutex
	gone    bool
	referee *referee.Referee
	// unanchorable is why the game may only be uploaded.
	unanchorable error
	sessions     [2]*session
	filed        resultMark
	shown        boardMark
	stored       bool // false until the first step of a new game
	lastStep     clocks.Millis
	lost         clocks.Millis // the stalls that the referee has been told of
	timer        *time.Timer
	deadline     clocks.Millis
	release      func() // frees the game's place in its account's count
}

// resultMark is what tells one ruling from another without the cost of making it.
type resultMark struct {
	status  game.Status
	outcome protocol.Outcome
	records int
}

func (g *liveGame) start(r *referee.Referee, filed ledger.Ruling, lost clocks.Millis) {
	g.referee, g.lost, g.stored = r, lost, filed.Status != ""
	g.filed = resultMark{filed.Status, filed.Outcome, filed.Records}
	g.lastStep, _ = g.registry.clock.read()
	if err := g.registry.referee.CheckAnchorable(r.Game().Genesis()); err != nil {
		g.unanchorable = refuse(http.StatusForbidden, "%v", err)
	}
}

// contain runs work on the locked game. After a panic the game's memory can't be trusted, so
// it is dropped and the players are cut off. As after a restart, they bring it back from the ledger.
func (g *liveGame) contain(work func()) error {
	fault := bulkhead.Try(func() error {
		work()
		return nil
	})
	if fault == nil {
		return nil
	}
	g.registry.log.Error("a game failed, and goes on from what is stored", "game", g.id, "err", fault)
	for _, s := range g.sessions {
		if s != nil {
			s.hangUp()
		}
	}
	g.registry.remove(g)
	return errFailed
}

// step tells the referee of any stall first, so that it never acts on lost time.
func (g *liveGame) step(event referee.Event) referee.Output {
	now, lost := g.registry.clock.read()
	if lost > g.lost {
		stalled := referee.Stalled{For: lost - g.lost}
		g.lost = lost
		g.apply(now, stalled)
	}
	g.lastStep = now
	return g.apply(now, event)
}

// refundIfSlow makes a stall of the time that one player's message kept the
// other, on its turn, waiting for the game's lock.
func (g *liveGame) refundIfSlow(sender protocol.Side, began time.Time) {
	if took := clocks.MillisOf(time.Since(began)); took > stallAfter && g.referee.Game().State().Position.Turn() != sender {
		_, lost := g.registry.clock.read()
		g.lost = min(g.lost, lost-took)
	}
}

func (g *liveGame) apply(now clocks.Millis, event referee.Event) referee.Output {
	out := g.referee.Step(now, event)
	if out.Fault != nil {
		g.registry.log.Error("a game refused its referee's signature", "game", g.id, "err", out.Fault)
	}
	upload, uploaded := event.(referee.Upload)
	before := g.filed
	filing := &ledger.Filing{Game: g.id, At: ledger.Now(), Writes: out.Store, Ruling: g.newRuling(uploaded || g.referee.Over())}
	if genesis := out.Store.Genesis; genesis != nil {
		filing.Certified, g.stored = true, true // begin has checked
		g.registry.log.Debug("a game began", "game", g.id, "mode", genesis.Terms.Mode)
	}
	if uploaded {
		filing.Reported[upload.Side] = true
	}
	g.file(filing, out.Send)
	if g.filed.status != game.Pending && (filing.Ruling != nil || uploaded) {
		changed := g.filed.status != before.status || g.filed.outcome != before.outcome
		d := decision{genesis: g.referee.Game().Genesis(), status: g.filed.status, outcome: g.filed.outcome, changed: changed, public: g.referee.Public()}
		g.registry.committer.submit(job{then: func() { g.registry.decided(d) }})
	}
	g.show(now)
	g.wakeAt(out.Deadline, now)
	if g.release != nil && g.referee.Over() {
		g.release()
	}
	return out
}

// newRuling is nil if the stored one will do. Unless exact, that may be some
// moves behind, which spares a write for each.
func (g *liveGame) newRuling(exact bool) *ledger.Ruling {
	status, outcome := ledger.Standing(g.referee.Game().State())
	held := g.referee.Game().Held()
	next := resultMark{status, outcome, int(held[0] + held[1] + held[2])}
	if next.status == g.filed.status && next.outcome == g.filed.outcome && (!exact || next.records == g.filed.records) {
		return nil
	}
	g.filed = next
	return new(ledger.Rule(g.referee.Game()))
}

// file sends the messages once the filing is durable.
func (g *liveGame) file(filing *ledger.Filing, send [2]*protocol.FromArbiter) {
	if filing.Empty() {
		filing = nil
	}
	if filing == nil && send == [2]*protocol.FromArbiter{} {
		return
	}
	to, encoded := g.sessions, [2][]byte{}
	for side, message := range send {
		if message != nil && to[side] != nil {
			encoded[side] = encode(api.Down{Game: message})
		}
	}
	g.registry.committer.submit(job{filing, func() {
		for side, message := range encoded {
			if message != nil {
				to[side].send(message)
			}
		}
	}})
}

func (g *liveGame) wakeAt(deadline, now clocks.Millis) {
	g.deadline = deadline
	switch {
	case deadline == 0:
	case g.timer == nil:
		g.timer = time.AfterFunc((deadline - now).Duration(), g.wake)
	default:
		g.timer.Reset((deadline - now).Duration())
	}
}

func (g *liveGame) wake() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.gone && g.deadline != 0 {
		_ = g.contain(func() { g.step(referee.Tick{}) })
	}
}

// receive takes a live message. A session that is new to its side replaces the old one.
func (g *liveGame) receive(s *session, m protocol.ToArbiter) {
	if g.sessions[m.Side] != s {
		g.sessions[m.Side], m.Genesis = s, g.referee.Game().Genesis().Bytes
		s.follow(g)
	}
	g.step(referee.Message{ToArbiter: m})
}

func (g *liveGame) disconnect(s *session, silent clocks.Millis) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for side, current := range g.sessions {
		if current == s && !g.gone {
			g.sessions[side] = nil
			_ = g.contain(func() { g.step(referee.Disconnected{Side: protocol.Side(side), Silent: silent}) })
		}
	}
}

func (g *liveGame) idle(now clocks.Millis) bool {
	wait := linger
	if g.referee.Public() {
		wait = lingerPublic
	}
	return now-g.lastStep > wait && g.deadline == 0 && (g.referee.Over() || g.sessions == [2]*session{})
}

// unload takes the game out of memory, with its stored ruling brought up to date.
func (g *liveGame) unload() {
	if g.stored {
		g.file(&ledger.Filing{Game: g.id, At: ledger.Now(), Ruling: g.newRuling(true)}, [2]*protocol.FromArbiter{})
	}
	g.registry.remove(g)
}

func (g *liveGame) retire() {
	g.gone = true
	if g.timer != nil {
		g.timer.Stop()
	}
	if g.release != nil {
		g.release()
	}
	for _, s := range g.sessions {
		if s != nil {
			s.forget(g)
		}
	}
}
