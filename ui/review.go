package ui

import (
	"context"
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/engine"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
	"pawnterm/ui/widget"
)

// reviewScreen steps through a stored game.
type reviewScreen struct {
	model        *model
	game         *view.Game // nil while it is being verified
	plies        []game.Ply
	verification widget.Line
	viewer       viewer

	scores     []engine.Score // by ply, as far as the engine has come
	engineName string
	stop       context.CancelFunc
}

// evaluationTime is what the engine gets for each position.
const evaluationTime clocks.Millis = 100

func (m *model) openReview(id protocol.GameID) {
	ctx, stop := context.WithCancel(m.ctx)
	r := &reviewScreen{model: m, stop: stop}
	m.review = r
	m.offLoop(func() func() {
		replayed, side, err := m.Collection.Replay(id)
		if err != nil {
			return func() { r.fail(err) }
		}
		viewer := new(view.GameOf(replayed, side))
		viewer.Done = true
		plies, verdict := viewer.State.Plies(), replayed.Verdict()
		return func() {
			r.game, r.plies, r.verification = viewer, plies, verification(viewer, len(verdict.Rejected), len(verdict.Void))
			r.viewer.Follow(viewer.State.Position)
			// A game that may yet go on gets no help.
			if m.Engine != nil && viewer.State.Phase == game.Ended && m.review == r {
				r.evaluate(ctx, viewer.State.Position.Line())
			}
		}
	})
}

func (r *reviewScreen) fail(err error) {
	if m := r.model; m.review == r {
		if m.report(err); m.Node == nil {
			m.failure = err
		}
		r.leave()
	}
}

func (m *model) closeReview() {
	if m.review != nil {
		m.review.stop()
		m.review = nil
	}
}

func (r *reviewScreen) leave() {
	if r.model.Node == nil {
		r.model.quit()
		return
	}
	r.model.closeReview()
}

func verification(v *view.Game, rejected, void int) widget.Line {
	records := len(v.Chains[protocol.White]) + len(v.Chains[protocol.Black]) + len(v.Chains[protocol.Arbiter])
	line := widget.Line{Text: fmt.Sprintf("Verified: %d signed records", records), Style: widget.Good}
	if rejected > 0 {
		line = widget.Line{Text: fmt.Sprintf("NOT verified: %d rejected, %d signed records", rejected, records), Style: widget.Bad}
	}
	if void > 0 {
		line.Text += fmt.Sprintf(", %d void", void)
	}
	switch {
	case v.State.Forked:
		line.Text, line.Style = line.Text+", forked.", widget.Bad
	case v.State.Closed:
		line.Text += ", closed."
	default:
		line.Text += ", not closed."
	}
	return line
}

// evaluate runs the engine on a goroutine of its own, which Run waits for so
// that no engine outlives the program.
func (r *reviewScreen) evaluate(ctx context.Context, positions []*board.Position) {
	results := make(chan func(), len(positions)+1)
	r.model.engines.Go(func() {
		defer close(results)
		if err := r.score(ctx, positions, results); err != nil && ctx.Err() == nil {
			results <- func() { r.model.report(fmt.Errorf("no evaluation: %w", err)) }
		}
	})
	r.collect(results)
}

func (r *reviewScreen) score(ctx context.Context, positions []*board.Position, results chan<- func()) (err error) {
	evaluator, err := r.model.Engine(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, evaluator.Close()) }()
	name := evaluator.Name()
	for _, position := range positions {
		score, err := evaluator.Evaluate(ctx, position, evaluationTime)
		if err != nil {
			return err
		}
		results <- func() { r.scores, r.engineName = append(r.scores, score), name }
	}
	return nil
}

func (r *reviewScreen) collect(results <-chan func()) {
	r.model.offLoop(func() func() {
		result, more := <-results
		return func() {
			if more {
				result()
				r.collect(results)
			}
		}
	})
}

func (r *reviewScreen) title() string {
	if r.game == nil {
		return "Review"
	}
	return "Review: " + r.game.Name(protocol.White) + " and " + r.game.Name(protocol.Black)
}

func (r *reviewScreen) paste(string) {}

func (r *reviewScreen) buttons() []widget.Button {
	back := widget.On("esc q", "back", r.leave)
	if r.game == nil {
		return []widget.Button{back}
	}
	return append([]widget.Button{r.model.helpButton(), back}, r.viewer.buttons(r.game, true, true)...)
}

func (r *reviewScreen) press(k widget.Key) { widget.Press(k, r.buttons()) }

func (r *reviewScreen) point(p pointer) {
	if r.game != nil {
		r.viewer.browseByMouse(p, r.game)
	}
}
