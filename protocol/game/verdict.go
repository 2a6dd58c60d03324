package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Verdict is a game as `verify --json` prints it. No list is nil. The two names
// are other people's text: show them through protocol.Printable.
type Verdict struct {
	GameID      string        `json:"game_id"`
	White       string        `json:"white"`
	Black       string        `json:"black"`
	State       Status        `json:"state"`
	Result      string        `json:"result"`
	Termination string        `json:"termination"`
	Closed      bool          `json:"closed"`
	Moves       []string      `json:"moves"`
	FEN         string        `json:"fen"`
	WhiteMS     clocks.Millis `json:"white_ms"`
	BlackMS     clocks.Millis `json:"black_ms"`
	PauseLeftMS clocks.Millis `json:"pause_left_ms"`
	Void        []Void        `json:"void"`
	Rejected    []Rejection   `json:"rejected"`

	WhiteKey  string   `json:"white_key"`
	BlackKey  string   `json:"black_key"`
	Certified bool     `json:"certified"` // a trusted issuer vouches for both names
	Forks     []string `json:"forks"`     // what proves each
	Warnings  []string `json:"warnings"`  // faults of the arbiter
}

// Void is a record that is in its chain and has no effect.
type Void struct {
	Signer string       `json:"signer"`
	Seq    protocol.Seq `json:"seq"`
	Reason string       `json:"reason"`
}

// Rejection is a record, head, heartbeat or receipt that is no part of the game.
type Rejection struct {
	Signer string `json:"signer"` // "" where it can't be read
	Reason string `json:"reason"`
}

// Verdict judges what the game has been given. A record that still waits counts as rejected.
func (g *Game) Verdict() Verdict {
	t := g.shown()
	s := g.judged(t)
	white, black := &g.genesis.Players[protocol.White], &g.genesis.Players[protocol.Black]
	v := Verdict{
		GameID: g.genesis.ID.String(), White: white.User, Black: black.User,
		State: s.Status(), Result: s.Outcome.Result.String(), Closed: s.Closed,
		Moves: make([]string, t.plies()), FEN: s.Position.FEN(),
		WhiteMS: s.Clocks[protocol.White], BlackMS: s.Clocks[protocol.Black], PauseLeftMS: s.PauseLeft,
		Void: make([]Void, len(t.voids)), Rejected: g.Rejected(),
		WhiteKey: white.Device.Fingerprint(), BlackKey: black.Device.Fingerprint(),
		Certified: g.keys[protocol.Arbiter] != nil, Forks: g.evidence.describe(), Warnings: g.warnings(),
	}
	if s.Phase != Running {
		v.Termination = s.Outcome.Termination.String()
	}
	for p := s.Position; p.Parent() != nil; p = p.Parent() {
		move, _ := p.LastMove()
		v.Moves[p.Ply()-1] = move.UCI()
	}
	for i, voided := range t.voids {
		v.Void[i] = Void{voided.Signer.String(), voided.Seq, voided.why.String()}
	}
	return v
}

// Rejected is that part of the Verdict.
func (g *Game) Rejected() []Rejection {
	refusals := g.refusals()
	slices.SortFunc(refusals, func(a, b refusal) int {
		if order := cmp.Or(cmp.Compare(a.signer, b.signer), cmp.Compare(a.kind, b.kind), cmp.Compare(a.seq, b.seq)); order != 0 {
			return order
		}
		return cmp.Compare(a.cause.Error(), b.cause.Error())
	})
	rejected := make([]Rejection, len(refusals))
	for i, r := range refusals {
		what := r.kind
		if r.seq > 0 {
			what = fmt.Sprintf("%s %d", r.kind, r.seq)
		}
		rejected[i] = Rejection{r.signer.String(), what + ": " + r.cause.Error()}
	}
	return rejected
}

func (g *Game) refusals() (all []refusal) {
	for _, r := range g.pool.refused {
		all = append(all, r)
	}
	for _, c := range g.pool.candidates {
		admission, err := g.standing(c)
		if admission == Waiting {
			s, _ := g.missing(c)
			err = fmt.Errorf("it builds on %s's record %d, which is missing or rejected", s.signer, s.seq)
		}
		if err != nil {
			all = append(all, refusal{item{"record", c.Signer, c.Seq}, err})
		}
	}
	for _, r := range g.receipts.list {
		if r.offChain {
			all = append(all, refusal{item{"receipt", protocol.Arbiter, protocol.Seq(r.Number)}, errOffChain})
		}
	}
	return all
}

func (g *Game) warnings() []string {
	warnings := []string{}
	for _, fault := range g.ReceiptFaults() {
		// The compact form drops all receipts but the last.
		if !errors.Is(fault, ErrReceiptGap) || !g.Unsigned() {
			warnings = append(warnings, fault.Error())
		}
	}
	for s, others := range g.branches.at {
		if s.signer == protocol.Arbiter && (len(others) > 1 || g.held.at(s) != nil) {
			return append(warnings, "the arbiter signed two records with one seq")
		}
	}
	return warnings
}
