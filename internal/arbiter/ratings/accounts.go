package ratings

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/engine"
	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// evaluationTime is enough to tell a lost position from a level one.
const evaluationTime clocks.Millis = 50

// Account is one line of `arbiter accounts --json`.
type Account struct {
	Name          string          `json:"name"`
	Rating        float64         `json:"rating"`
	Deviation     float64         `json:"deviation"`
	Volatility    float64         `json:"volatility"`
	Provisional   bool            `json:"provisional"`
	Games         int             `json:"games"`
	Wins          int             `json:"wins"`
	Draws         int             `json:"draws"`
	Losses        int             `json:"losses"`
	Cancellations int             `json:"cancellations"`
	Disputes      int             `json:"disputes"`
	Unfinished    int             `json:"unfinished"`
	Incidents     []Incident      `json:"incidents"`
	Devices       []AccountDevice `json:"devices"`
}

// AccountDevice is one of an account's devices.
type AccountDevice struct {
	Fingerprint string `json:"fingerprint"`
	Revoked     bool   `json:"revoked"`
}

// Incident is a canceled or disputed game. It counts for both players: the
// records can't show who pulled a cable, only whom that suited. An online game
// that stayed unfinished is one too, for a player who did not come back to it.
type Incident struct {
	Game        protocol.GameID `json:"game_id"`
	State       game.Status     `json:"state"`
	Termination string          `json:"termination"`
	Opponent    string          `json:"opponent"`
	// EndedBy names the player whose record ended the game, if one's did.
	EndedBy string `json:"ended_by"`
	Plies   int    `json:"plies"`
	FEN     string `json:"fen"`
	// Evaluation and Centipawns are from the account's side.
	Evaluation string            `json:"evaluation"`
	Centipawns engine.Centipawns `json:"centipawns"`
}

// Accounts lists every account, the highest rating first.
func Accounts(ctx context.Context, l *ledger.Ledger, judge engine.Engine, now clocks.Millis) ([]Account, error) {
	ratings, _, err := Compute(l, now)
	if err != nil {
		return nil, err
	}
	incidents, err := incidentsByAccount(ctx, l, judge, now)
	if err != nil {
		return nil, err
	}
	devices, err := l.Devices()
	var accounts []Account
	for _, device := range devices {
		if name := device.Account; len(accounts) == 0 || accounts[len(accounts)-1].Name != name {
			accounts = append(accounts, accountOf(name, ratings.Of(name), incidents[name]))
		}
		last := &accounts[len(accounts)-1]
		last.Devices = append(last.Devices, AccountDevice{device.Key.Fingerprint(), device.Revoked != 0})
	}
	slices.SortStableFunc(accounts, func(a, b Account) int { return cmp.Compare(b.Rating, a.Rating) })
	return accounts, err
}

func accountOf(name string, r Record, incidents []Incident) Account {
	a := Account{
		Name: name, Rating: r.Value, Deviation: r.Deviation, Volatility: r.Volatility, Provisional: r.Provisional(),
		Games: r.Wins + r.Draws + r.Losses, Wins: r.Wins, Draws: r.Draws, Losses: r.Losses,
		Incidents: append([]Incident{}, incidents...),
	}
	for _, incident := range incidents {
		switch incident.State {
		case game.Disputed:
			a.Disputes++
		case game.Canceled:
			a.Cancellations++
		default:
			a.Unfinished++
		}
	}
	return a
}

func incidentsByAccount(ctx context.Context, l *ledger.Ledger, judge engine.Engine, now clocks.Millis) (map[string][]Incident, error) {
	// The engine runs after the read: a long one would keep the server's log from being folded.
	var cases []ledger.Case
	err := l.Cases(func(c ledger.Case) error {
		// The first release also took games that were not played under its certificates.
		if c.Status = c.ListedAt(now).Status; c.Certified && (countsAgainst(c, protocol.White) || countsAgainst(c, protocol.Black)) {
			cases = append(cases, c)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	incidents, scores := map[string][]Incident{}, map[string]engine.Score{}
	for _, c := range cases {
		if _, known := scores[c.FEN]; !known {
			if scores[c.FEN], err = evaluate(ctx, judge, c.FEN); err != nil {
				return nil, fmt.Errorf("evaluate game %s: %w", c.Game, err)
			}
		}
		for side, device := range c.Devices {
			if side := protocol.Side(side); countsAgainst(c, side) {
				incidents[device.Account] = append(incidents[device.Account], incidentOf(c, side, scores[c.FEN]))
			}
		}
	}
	return incidents, nil
}

func countsAgainst(c ledger.Case, side protocol.Side) bool {
	return c.Status == game.Canceled || c.Status == game.Disputed || c.Status == store.GivenUp && c.Attendance[side].Absent()
}

func evaluate(ctx context.Context, judge engine.Engine, fen string) (engine.Score, error) {
	position, err := board.FromFEN(fen)
	if err != nil {
		return engine.Score{}, err
	}
	analysis, err := judge.Analyse(ctx, position, evaluationTime)
	return analysis.Score, err
}

func incidentOf(c ledger.Case, side protocol.Side, score engine.Score) Incident {
	if side == protocol.Black {
		score.Centipawns = -score.Centipawns
	}
	incident := Incident{
		Game: c.Game, State: c.Status, Termination: c.Outcome.Termination.String(), Opponent: c.Names[side.Other()],
		Plies: c.Plies, FEN: c.FEN, Evaluation: score.String(), Centipawns: score.Centipawns,
	}
	if c.EndedBy != protocol.Arbiter {
		incident.EndedBy = c.Names[c.EndedBy]
	}
	return incident
}
