package server

import (
	"net/http"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/engine"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func (v *venue) wantCounting(b *gametest.Builder, want ratings.Counting) {
	v.Helper()
	if got, _ := ratings.CountingOf(ok(v.ledger.Case(b.Genesis().ID)), ledger.Now()); got != want {
		v.Errorf("the game is %q, want %q", got, want)
	}
}

func (v *venue) record(name string) ratings.Record { return v.recordAt(name, ledger.Now()) }

func (v *venue) recordAt(name string, at clocks.Millis) ratings.Record {
	all, _, err := ratings.Compute(v.ledger, at)
	return ok(all, err).Of(name)
}

func TestRatingsFollowTheVerdict(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Offline).Move("f3")
	other := b.Branch()
	b.Move("e5", "g4", "Qh4").Close()
	for range 2 {
		ok(bo.Remote.Upload(t.Context(), b.Report()))
	}
	if r := v.record("bo"); r.Wins != 1 || int(r.Value) != 1662 {
		t.Errorf("after a win: %+v", r)
	}
	ok(ada.Remote.Upload(t.Context(), other.Move("a5").Report()))
	if r := v.record("bo"); r.Wins != 0 || r.Losses != 1 || int(r.Value) != 1337 {
		t.Errorf("after its fork is found: %+v", r)
	}
}

func TestClaimWaitsForTheLosersReport(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Offline).Move("e4", "e5")
	b.Now += 301 * clocks.Second
	unclaimed := b.Report()
	b.Put(b.Draft(black, protocol.OpFlagClaim))
	ok(bo.Remote.Upload(t.Context(), b.Report()))
	v.wantCounting(b, ratings.AwaitingReport)
	if r := v.recordAt("bo", ledger.Now()+7*24*3600*clocks.Second); r.Wins != 1 {
		t.Errorf("a week later: %+v", r)
	}
	ok(ada.Remote.Upload(t.Context(), unclaimed))
	v.wantCounting(b, ratings.Counts)
}

func TestRevocationStrikesOnlyLaterGames(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	before := v.game(ada, bo, protocol.Offline).Move("e4")
	forked := before.Branch().Move("a5")
	ok(ada.Remote.Upload(t.Context(), before.Move("e5").Close().Report()))
	decided := ok(v.ledger.Case(before.Genesis().ID)).Decided
	v.eventually("the next millisecond", func() bool { return ledger.Now() > decided })
	ok(v.ledger.Revoke("bo", ledger.Now()))

	after := v.game(ada, bo, protocol.Hybrid).Move("d4", "d5").Close()
	v.wantStatus(http.StatusForbidden, errOf(bo.Remote.Anchor(t.Context(), anchorOf(after, black))))
	v.wantStatus(http.StatusForbidden, errOf(ada.Remote.Anchor(t.Context(), anchorOf(after, white))))
	ok(bo.Remote.Upload(t.Context(), after.Report()))
	ok(bo.Remote.Upload(t.Context(), forked.Report()))
	v.wantCounting(after, ratings.RevokedDevice)
	if r := v.record("bo"); r.Wins != 1 || r.Losses != 0 {
		t.Errorf("the game before the revocation: %+v", r)
	}
}

func TestPlayingOneselfIsNotRated(t *testing.T) {
	v := newVenue(t)
	ada := v.player("ada")
	b := v.game(ada, ada, protocol.Offline).Move("e4", "e5").Close()
	ok(ada.Remote.Upload(t.Context(), b.Report()))
	v.wantCounting(b, ratings.SelfPlay)
}

func TestIncidentsAreCountedWithAnEvaluation(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	queenDown := []string{"e4", "e5", "Nf3", "Qh4", "Nxh4"}
	left := v.game(ada, bo, protocol.Offline).Move(queenDown...).Act(black, protocol.OpCancel, protocol.CancelLeave.Args()...)
	disputed := v.game(ada, bo, protocol.Offline).Move(queenDown...).Act(black, protocol.OpDispute, protocol.LateAck.Args(1)...)
	ok(ada.Remote.Upload(t.Context(), left.Report()))
	ok(ada.Remote.Upload(t.Context(), disputed.Report()))
	for _, account := range ok(ratings.Accounts(t.Context(), v.ledger, engine.Builtin(0), ledger.Now())) {
		if account.Cancellations != 1 || account.Disputes != 1 || account.Games != 0 {
			t.Errorf("%+v", account)
		}
		for _, incident := range account.Incidents {
			if losing := incident.Centipawns < -500; incident.EndedBy != "bo" || losing != (account.Name == "bo") {
				t.Errorf("%s: %+v", account.Name, incident)
			}
		}
	}
}

func TestUnfinishedGameCountsAgainstWhoeverStayedAway(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Online)
	ok(ada.Remote.Anchor(t.Context(), anchorOf(b, white)))
	v.stop()
	v.serve(v.cfg, v.at.Address)
	ok(ada.Remote.Anchor(t.Context(), anchorOf(b, white)))
	for days, want := range map[int]int{6: 0, 8: 1} {
		for _, account := range ok(ratings.Accounts(t.Context(), v.ledger, engine.Builtin(0), ledger.Now()+clocks.Millis(days)*24*3600*clocks.Second)) {
			if absent := map[string]int{"bo": want}; account.Unfinished != absent[account.Name] {
				t.Errorf("after %d days: %+v", days, account)
			}
		}
	}
}
