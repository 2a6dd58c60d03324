package drill

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/engine"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// lostAt is an evaluation at which a player has reason to want no result.
const lostAt engine.Centipawns = -300

// scratchLedger is the arbiter's real ledger and accounts, in a folder that lasts for one drill.
type scratchLedger struct {
	*stage
	dir      string
	ledger   *ledger.Ledger
	enrolled bool
}

func (s *stage) openLedger() *scratchLedger {
	dir, err := os.MkdirTemp("", "pawnterm-drill")
	s.check(err)
	l, err := ledger.Open(dir)
	if err != nil {
		s.check(errors.Join(err, os.RemoveAll(dir)))
	}
	return &scratchLedger{stage: s, dir: dir, ledger: l}
}

// close reports nothing: the ledger has been read, and is thrown away.
func (o *scratchLedger) close() { _ = errors.Join(o.ledger.Close(), os.RemoveAll(o.dir)) }

func (o *scratchLedger) now() clocks.Millis { return o.lab.world.Arbiter.Now() + o.lab.earlier }

// enrol gives both players an account, once.
func (o *scratchLedger) enrol() {
	if !o.enrolled {
		for _, h := range o.lab.world.Hosts {
			o.check(o.ledger.NewAccount(h.Name, h.Key.Public(), o.now()))
		}
	}
	o.enrolled = true
}

// file is the honest player's upload of the present game.
func (o *scratchLedger) file() protocol.GameID {
	genesis, cfg, side := o.r.Game().Genesis(), o.lab.world.Arbiter.Config, o.honestSide()
	judge := referee.New(cfg, genesis, o.now())
	out := judge.Step(o.now(), referee.Upload{Side: side, Report: o.lab.stored()})
	ruling := ledger.Rule(judge.Game())
	filing := &ledger.Filing{Game: genesis.ID, At: o.now(), Writes: out.Store, Ruling: &ruling, Certified: judge.Game().Verdict().Certified}
	filing.Reported[side] = true
	o.check(o.ledger.File([]*ledger.Filing{filing}))
	return genesis.ID
}

// account is a line of `arbiter accounts`.
func (o *scratchLedger) account(name string) ratings.Account {
	accounts, err := ratings.Accounts(context.Background(), o.ledger, engine.Builtin(0), o.now())
	o.check(err)
	return accounts[slices.IndexFunc(accounts, func(a ratings.Account) bool { return a.Name == name })]
}

// incidents uploads the game, and says what the cheat's account then shows.
func (s *stage) incidents() string {
	o := s.openLedger()
	defer o.close()
	o.enrol()
	o.file()
	account, lost := o.account(s.cheat()), 0
	for _, incident := range account.Incidents {
		if incident.Centipawns <= lostAt {
			lost++
		}
	}
	shown := fmt.Sprintf("%s and %s, %d of them in a lost position", view.Counted(account.Cancellations, "cancellation"), view.Counted(account.Disputes, "dispute"), lost)
	s.say("%s uploads the game. %s's account shows %s.", honestName, s.cheat(), shown)
	return "the account shows " + shown
}
