package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/internal/config"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func TestAnchorIsPushedWithItsReceipt(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Online)
	client, heard := v.listen(bo)
	client.Send(anchorOf(b, black))
	first := next(t, heard)
	b.Put(b.Draft(white, b.Code("e4")))
	reply := ok(ada.Remote.Anchor(t.Context(), anchorOf(b, white)))

	pushed := next(t, heard)
	for len(pushed.Receipts) == 0 {
		pushed = next(t, heard)
	}
	if len(pushed.Records[white]) != 1 || len(reply.Receipts) != 2 || len(ok(v.ledger.Saved(b.Genesis().ID)).Report.Receipts) != 2 {
		t.Fatalf("pushed %+v, answered %+v", pushed, reply)
	}
	for _, receipt := range append(first.Receipts, pushed.Receipts...) {
		if err := b.AddReceipt(receipt); err != nil {
			t.Error(err)
		}
	}
}

func TestOnlyPlayersTouchAGame(t *testing.T) {
	v := newVenue(t)
	ada, bo, eve := v.player("ada"), v.player("bo"), v.player("eve")
	b := play(v.game(ada, bo, protocol.Hybrid), "e4", "e5")
	client, heard := v.listen(eve)
	for range 2 { // before the arbiter holds the game, and after
		v.wantStatus(http.StatusNotFound, errOf(eve.Remote.Anchor(t.Context(), anchorOf(b, white))))
		v.wantStatus(http.StatusNotFound, errOf(eve.Remote.Upload(t.Context(), b.Report())))
		v.wantStatus(http.StatusNotFound, errOf(eve.Remote.Report(t.Context(), b.Genesis().ID)))
		v.wantStatus(http.StatusNotFound, errOf(bo.Remote.Anchor(t.Context(), anchorOf(b, white))))
		client.Send(anchorOf(b, black))
		if m := next(t, heard); !m.Refused || m.Held != [3]protocol.Seq{} {
			t.Errorf("a stranger heard %+v", m)
		}
		ok(ada.Remote.Anchor(t.Context(), anchorOf(b, white)))
	}
	if report := ok(bo.Remote.Report(t.Context(), b.Genesis().ID)); len(report.Records[white]) != 2 {
		t.Errorf("a player got %d of White's records", len(report.Records[white]))
	}
}

func TestGameThatIsNotTheArbitersOwnIsRefused(t *testing.T) {
	v := newVenue(t)
	ada, key := v.player("ada"), crowd.NewKey()
	guest := &crowd.Player{Key: key, Enrolment: &config.Enrolment{Cert: protocol.SelfIssue(key, "guest", 1)}}
	b := v.game(ada, guest, protocol.Hybrid).Move("e4", "e5").Close()
	v.wantStatus(http.StatusForbidden, errOf(ada.Remote.Anchor(t.Context(), anchorOf(b, white))))
	v.wantStatus(http.StatusForbidden, errOf(ada.Remote.Upload(t.Context(), b.Report())))
	if _, err := v.ledger.Case(b.Genesis().ID); !errors.Is(err, ledger.ErrNoGame) {
		t.Errorf("the ledger has it: %v", err)
	}
}

func TestPageShowsOnlyWhatBothMadePublic(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	half, public := play(v.game(ada, bo, protocol.Hybrid), "d4"), play(v.game(ada, bo, protocol.Hybrid), "e4")
	ended := v.game(ada, bo, protocol.Hybrid).Move("c4", "c5").Close()
	v.publish(half, white, ada)
	v.publish(ended, black, bo)
	v.publish(public, white, ada)
	v.publish(public, black, bo)

	_, body := v.fetch("state.json")
	var state hall.State
	if err := json.Unmarshal([]byte(body), &state); err != nil || len(state.Boards) != 1 || state.Playing != 1 || len(state.Results) != 0 || state.Boards[0].LastSAN != "1. e4" {
		t.Errorf("the page shows %s (%v)", body, err)
	}
	_, unknown := v.fetch("games/" + protocol.GameID{}.String() + "/pgn")
	for _, file := range []string{"/pgn", "/report"} {
		for _, private := range []*game.Game{half.Game, ended.Game} {
			if status, body := v.fetch("games/" + private.Genesis().ID.String() + file); status != http.StatusNotFound || body != unknown {
				t.Errorf("a private game's %s: %d %s", file, status, body)
			}
		}
	}
	if _, body := v.fetch("games/" + public.Genesis().ID.String() + "/pgn"); !strings.Contains(body, "1. e4") {
		t.Errorf("the PGN: %s", body)
	}
	_, body = v.fetch("games/" + public.Genesis().ID.String() + "/report")
	if g := ok(game.Replay(ok(protocol.ParseReport([]byte(body))), game.Options{Issuers: ada.Enrolment.Issuers})); len(g.Receipts()) != 1 || len(g.Rejected()) > 0 {
		t.Errorf("the report: %s", body)
	}
	if status, _ := v.fetch(strings.TrimPrefix(api.KeysPath, "/")); status != http.StatusNotFound {
		t.Errorf("the page's port serves the API: %d", status)
	}
}

func TestCleanRestartUnderLoad(t *testing.T) {
	v := newVenue(t)
	players := ok(crowd.Gather(t.Context(), v.at, 4, 40, 20*time.Millisecond))
	done := make(chan error)
	go func() { done <- errOf(players.Play(t.Context())) }()
	v.eventually("some moves", func() bool { return len(players.Latencies()) > 20 })
	v.stop()
	v.serve(v.cfg, v.at.Address)
	if err := next(t, done); err != nil {
		t.Fatal(err)
	}
	if err := players.Audit(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestHangingDiskIsAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClock()
		go every(t.Context(), beatInterval, c.beat)
		time.Sleep(time.Minute)
		if _, lost := c.read(); lost != 0 {
			t.Errorf("%d ms lost while idle", lost)
		}
		_ = c.whileWriting(func() error {
			time.Sleep(time.Minute)
			return nil
		})
		if _, lost := c.read(); lost < 60*clocks.Second-stallAfter {
			t.Errorf("%d ms counted as lost", lost)
		}
	})
}

func TestLateRecordsOutrankAVerdictEverywhere(t *testing.T) {
	for _, how := range []string{"report", "anchor"} {
		t.Run(how, func(t *testing.T) {
			v := newVenue(t)
			ada, bo := v.player("ada"), v.player("bo")
			b := v.gameUnder(ada, bo, protocol.Online, func(p *protocol.Profile) { p.PingInterval, p.AwayAfter = 250, 4*clocks.Second })
			play(b, "e4")
			v.publish(b, white, ada)
			heard := v.follow(bo, play(b, "e5"), black)
			d := v.device(ada, play(b, "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7"))
			want := func(result string, wins int) {
				t.Helper()
				v.eventually("the ledger, the ratings and the page say "+result, func() bool {
					var page hall.State
					_, body := v.fetch("state.json")
					ok(0, json.Unmarshal([]byte(body), &page))
					return ok(v.ledger.Case(b.Genesis().ID)).Outcome.Result.String() == result && v.record("ada").Wins == wins &&
						len(page.Results) == 1 && page.Results[0].Result == result && len(page.Standings) == 2 && (page.Standings[0].Name == "ada") == (wins == 1)
				})
			}
			next(t, heard)
			want("0-1", 0)
			v.stop()
			v.serve(v.cfg, v.at.Address)
			if how == "anchor" {
				v.publish(b, white, ada)
				want("1-0", 1)
			}
			v.sync(d)
			want("1-0", 1)
			g := ok(ok(d.Games.Holding(b.Genesis().ID)).Verify(ada.Enrolment.Issuers))
			if len(g.Chain(protocol.Arbiter)) == 0 || g.State().Outcome != b.State().Outcome || d.listed(b).Outcome != b.State().Outcome {
				t.Errorf("the device has %d verdicts, and %v", len(g.Chain(protocol.Arbiter)), g.State().Outcome)
			}
		})
	}
}

// follow keeps a player present at a game as it stands, and tells when the arbiter first rules.
func (v *venue) follow(p *crowd.Player, b *gametest.Builder, side protocol.Side) (ruled chan bool) {
	c, heard := v.listen(p)
	hello, genesis, chain := anchorOf(b, side), b.Genesis(), b.Chain(side)
	hello.Public, ruled = true, make(chan bool, 1)
	c.Send(hello)
	go func() {
		for {
			select {
			case m := <-heard:
				if m.Held[protocol.Arbiter] > 0 {
					c.Close()
					ruled <- true
					return
				}
				if m.Nonce != nil {
					checkpoint := ok(protocol.NewCheckpoint(p.Key, genesis.Hash, side, chain[len(chain)-1].Seen, m.Nonce))
					c.Send(protocol.ToArbiter{Game: genesis.ID, Side: side, Held: m.Held, Public: true, Checkpoints: protocol.HexList{checkpoint.Bytes()}})
				}
			case <-v.Context().Done():
				return
			}
		}
	}()
	return ruled
}

func TestStoppingTheArbiterSeesNobodyLeave(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Online)
	for side, p := range []*crowd.Player{ada, bo} {
		c, heard := v.listen(p)
		c.Send(anchorOf(b, protocol.Side(side)))
		next(t, heard)
	}
	v.stop()
	l := ok(ledger.Open(v.cfg.Dir))
	defer l.Close()
	if got := ok(l.Saved(b.Genesis().ID)).Attendance; got != [2]referee.Attendance{referee.Present, referee.Present} {
		t.Errorf("stored as %v", got)
	}
}
