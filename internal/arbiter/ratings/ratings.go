// Package ratings says which of a ledger's games count, and what they make of each account.
package ratings

import (
	"cmp"
	"math"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	day = 24 * 3600 * clocks.Second
	// provisionalAbove is the deviation of a rating that is still a guess.
	provisionalAbove = 110
)

// Counting says whether a game counts for the ratings, or why not.
type Counting string

// The answers.
const (
	Counts         Counting = "rated"
	Casual         Counting = "casual"
	NoResult       Counting = "no_result"
	Uncertified    Counting = "uncertified"
	SelfPlay       Counting = "same_account"
	RevokedDevice  Counting = "revoked"
	AwaitingReport Counting = "awaiting_report"
)

// CountingOf also says since when a game counts.
func CountingOf(c ledger.Case, now clocks.Millis) (Counting, clocks.Millis) {
	white, black := c.Devices[protocol.White], c.Devices[protocol.Black]
	since := c.Decided
	if c.OpenClaim {
		since += clocks.Millis(c.ReportWaitDays) * day
		if reported := c.Reported[c.EndedBy.Other()]; reported != 0 {
			since = min(since, max(c.Decided, reported))
		}
	}
	switch {
	case !c.Rated || view.IsGuest(white.Account) || view.IsGuest(black.Account):
		return Casual, 0
	case c.Status != game.Final:
		return NoResult, 0
	case !c.Certified || white.Account == "" || black.Account == "":
		return Uncertified, 0
	case white.Account == black.Account:
		return SelfPlay, 0
	case voidedByRevocation(c, protocol.White, since) || voidedByRevocation(c, protocol.Black, since):
		return RevokedDevice, 0
	case c.OpenClaim && since > now:
		return AwaitingReport, 0
	}
	return Counts, since
}

// voidedByRevocation reports whether side's revocation keeps a game from the ratings. So that
// to sign out is no way to shed losses, it spares the games that counted before,
// and the loss of one that the arbiter already held.
func voidedByRevocation(c ledger.Case, side protocol.Side, since clocks.Millis) bool {
	revoked := c.Devices[side].Revoked
	if revoked == 0 || revoked > since {
		return false
	}
	return !c.SignedOut[side] || c.Added >= revoked || c.Outcome.Result != protocol.WinFor(side.Other())
}

// Record is an account's rated games.
type Record struct {
	Rating
	Wins, Draws, Losses int
}

// Provisional reports whether the rating rests on too few games.
func (r Record) Provisional() bool { return r.Deviation > provisionalAbove }

// Rounded is the rating as players see it.
func (r Record) Rounded() api.Rating {
	return api.Rating{Value: int(math.Round(r.Value)), Provisional: r.Provisional()}
}

func (r Record) after(opponent Record, score float64) Record {
	r.Rating = r.After(Game{Opponent: opponent.Rating, Score: score})
	switch score {
	case 1:
		r.Wins++
	case 0:
		r.Losses++
	default:
		r.Draws++
	}
	return r
}

// Ratings holds the accounts that have a rated game.
type Ratings map[string]Record

// Of is a newcomer's record for any other.
func (r Ratings) Of(account string) Record {
	if record, ok := r[account]; ok {
		return record
	}
	return Record{Rating: Initial()}
}

// Compute rates from the stored rulings alone, each game a rating period of its
// own. No rating is stored, so none can be out of date. It also returns the
// changes that the watched games made, if they count.
func Compute(l *ledger.Ledger, now clocks.Millis, watched ...protocol.GameID) (Ratings, []api.RatingChange, error) {
	type result struct {
		game         protocol.GameID
		since        clocks.Millis
		white, black string
		whiteScore   float64
	}
	scores := map[protocol.Result]float64{protocol.WhiteWins: 1, protocol.Draw: 0.5}
	var results []result
	err := l.RatedCases(func(c ledger.Case) error {
		if counting, since := CountingOf(c, now); counting == Counts {
			results = append(results, result{c.Game, since, c.Devices[protocol.White].Account, c.Devices[protocol.Black].Account, scores[c.Outcome.Result]})
		}
		return nil
	})
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.since, b.since) })
	ratings := Ratings{}
	var changes []api.RatingChange
	for _, r := range results {
		white, black := ratings.Of(r.white), ratings.Of(r.black)
		ratings[r.white], ratings[r.black] = white.after(black, r.whiteScore), black.after(white, 1-r.whiteScore)
		if slices.Contains(watched, r.game) {
			changes = append(changes, api.RatingChange{
				Game: r.game, Before: [2]api.Rating{white.Rounded(), black.Rounded()},
				After: [2]api.Rating{ratings[r.white].Rounded(), ratings[r.black].Rounded()},
			})
		}
	}
	return ratings, changes, err
}
