package ui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawnterm/clocks"
	"pawnterm/internal/engine"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// materialCounter is an analyst that answers at once. Its best move is the first legal one.
type materialCounter struct {
	closed  atomic.Bool
	failure error
}

func (c *materialCounter) Close() error { c.closed.Store(true); return nil }

func (*materialCounter) Analyse(_ context.Context, p *board.Position, _ clocks.Millis) (engine.Analysis, error) {
	return engine.Analysis{Score: engine.Score{Centipawns: engine.Centipawns(100 * p.Lead(protocol.White))}, Line: p.Legal()[:min(1, len(p.Legal()))]}, nil
}

func (c *materialCounter) Review(ctx context.Context, positions []*board.Position, _ func(review.Review)) (review.Review, error) {
	r := review.Of(positions)
	if r.Engine = "counter"; c.failure != nil {
		return r, c.failure
	}
	for i, p := range positions {
		analysis, _ := c.Analyse(ctx, p, 0)
		r.Analyses[i] = &analysis
	}
	return r, nil
}

// scriptedAnalyst gives the positions of a game the scores that it is told.
type scriptedAnalyst struct {
	materialCounter
	scores []engine.Centipawns
}

func (s *scriptedAnalyst) Review(ctx context.Context, positions []*board.Position, _ func(review.Review)) (review.Review, error) {
	r, err := s.materialCounter.Review(ctx, positions, nil)
	for i, score := range s.scores {
		r.Analyses[i].Score.Centipawns = score
	}
	return r, err
}

func fileRig(t *testing.T, text string, analyst Analyst) *rig {
	games, err := pgn.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, 80, 24, func(o *Options) {
		o.Node, o.File, o.Analyst = nil, &File{Name: "my.pgn", Games: slices.Collect(games)}, func() Analyst { return analyst }
	})
	r.settle()
	return r
}

func TestOnlyAFinishedGameIsReviewed(t *testing.T) {
	r := newRig(t, 120, 40)
	r.fillCollection()
	var opened []*materialCounter
	r.Analyst = func() Analyst {
		opened = append(opened, &materialCounter{})
		return opened[len(opened)-1]
	}
	r.keys("g")
	r.keys("<end><enter>")
	r.keys("td5<enter><esc>")
	r.shows("The game is unfinished.", "not closed")
	r.keys("<esc><home><enter>")
	r.shows("-10.00", "counter", "accuracy")
	r.keys("<esc>")
	if r.engines.Wait(); len(opened) != 1 || !opened[0].closed.Load() {
		t.Fatalf("engines opened: %v", opened)
	}
}

func TestTheExportOfAnUnfinishedGameGetsNoHelpEither(t *testing.T) {
	var text strings.Builder
	if err := pgn.Write(&text, gametest.New(gametest.Config{}).Move("e4").Game, time.Time{}); err != nil {
		t.Fatal(err)
	}
	r := fileRig(t, text.String(), &materialCounter{})
	r.shows("e4", "Unsigned")
	r.hides("counter")
}

func TestAReviewOutlivesItsEngine(t *testing.T) {
	r := newRig(t, 80, 24)
	r.fillCollection()
	r.Analyst = func() Analyst { return &materialCounter{failure: errors.New("no such program")} }
	r.keys("g")
	r.keys("<enter>")
	r.shows("no review: no such program")
	r.keys("<home><right>")
	r.shows("▸e4", "Verified", "Time per move")
}

func TestTheResultCardOpensTheReviewAndARematchClosesIt(t *testing.T) {
	r := newRig(t, 80, 24)
	r.Analyst = func() Analyst { return &materialCounter{} }
	r.midGame().keys("<enter>")
	r.hides("counter")
	screens["result"](r)
	r.keys("<enter>")
	r.shows("counter", "Checkmate.", "Advantage")
	r.keys("g")
	r.shows("Time per move")
	r.state.Incoming = []view.Challenge{{ID: 1, Rematch: true, Stage: view.Waiting}}
	r.publish()
	r.shows("offers a rematch")
	r.keys("<esc>")
	r.shows("You won")
	r.keys("<enter>")
	r.sit(protocol.Black, gametest.Config{Seed: 9})
	r.hides("counter")
	r.engines.Wait()
}

func TestJumpingToMistakesAndTheirBetterMoves(t *testing.T) {
	r := fileRig(t, "1. e4 e5 2. d4 d5 3. c4 *", &scriptedAnalyst{scores: []engine.Centipawns{0, 0, 60, 60, 400, 400}})
	r.shows("e5?!", "d5??")
	r.keys("n")
	r.shows("Inaccuracy. a5 was best.", "+0.60")
	r.keys("n")
	r.shows("Blunder.")
	r.keys("nb")
	r.shows("Trying 1... a5")
	r.hides("d5??")
	r.keys("<esc>p")
	r.shows("▸d5??")
}

func TestTryingMovesByKeyAndMouse(t *testing.T) {
	r := fileRig(t, "1. e4 e5 2. Nf3 *", &materialCounter{})
	r.keys("<right>tf5<enter>")
	at := func(name string) tea.Mouse { return mouseAt(r.review.viewer.geometry.Centre(square(name))) }
	r.do(tea.MouseClickMsg(at("e4")), tea.MouseReleaseMsg(at("f5")))
	r.shows("Trying 2. exf5", "+1.00")
	r.keys("qh4<enter>")
	r.shows("blocked by")
	r.keys("<esc>")
	r.shows("▸e4", "Nf3", "+0.00")
	r.keys("q")
	if !r.quit {
		t.Error("still running")
	}
}

func TestAFileOfSeveralGames(t *testing.T) {
	r := fileRig(t, `[White "ada"] [FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 30"] 30... Kd7! {Brave.} 31. -- Kd6 *
		[White "bo"] 1. e4 e4 *
		[Variant "Horde"] *`, &materialCounter{})
	r.shows("my.pgn, 1 of 3", "Unsigned", "faulty")
	r.keys("<enter><right><tab>")
	r.shows("30.", "▸Kd7!", "31. --", "Brave.", "Unsigned")
	r.keys("<esc><down><enter>")
	r.shows("line 2", "e4")
	r.keys("<esc><down><enter>")
	r.shows("3 of 3", "Horde")
	if r.quit || r.failure != nil {
		t.Errorf("ended with %v", r.failure)
	}
}

func TestALongCommentIsReadPageByPage(t *testing.T) {
	r := fileRig(t, "1. e4 {First. "+strings.Repeat("1... c5 2. O-O-O ", 120)+"Last.} *", &materialCounter{})
	r.keys("<right>c")
	r.shows("First.", "c more")
	r.hides("enlarge")
	r.keys("c")
	r.shows("Last.")
	r.keys("c<home>")
	r.shows("No result")
}

func TestTypingAMoveToTryCannotAnswerAChallenge(t *testing.T) {
	for name, openReview := range map[string]func(*rig){
		"a stored game":  screens["review"],
		"the table game": func(r *rig) { screens["result"](r); r.keys("<enter>") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 80, 24)
			openReview(r)
			r.keys("<home>te")
			r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("cy"), Stage: view.Waiting}}
			r.publish()
			r.keys("4<enter>")
			r.submitted()
			r.shows("cy challenges you.")
		})
	}
}
