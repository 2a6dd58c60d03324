package ui

import (
	"context"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/engine"
	"pawnterm/internal/review"
	"pawnterm/protocol/board"
)

// Analyst is an engine at a review's service, as review.Analyst is. It is called off the loop that draws.
type Analyst interface {
	Review(context.Context, []*board.Position, func(review.Review)) (review.Review, error)
	Analyse(context.Context, *board.Position, clocks.Millis) (engine.Analysis, error)
	Close() error
}

// opinion is what the engine has said so far.
type opinion struct {
	review.Review
	analyst Analyst // nil if there is no help

	tried    *board.Position // the one off the game's line that is being evaluated
	analysis *engine.Analysis
	stop     context.CancelFunc
}

// A position that is tried gets a short search at once, and then ever longer ones.
const firstSearch, longestSearch clocks.Millis = 60, 4000

// startEngine runs the engine on a goroutine of its own, which Run waits for so that no engine outlives the program.
func (r *reviewScreen) startEngine() {
	o, ctx := &r.opinion, r.ctx
	o.analyst, o.stop = r.model.Analyst(), func() {}
	analyst, positions, news := o.analyst, o.Positions, make(chan func(), len(o.Positions)+1)
	r.model.engines.Go(func() {
		whole, err := analyst.Review(ctx, positions, func(part review.Review) { news <- func() { o.Review = part } })
		news <- func() {
			if o.Review = whole; err != nil && ctx.Err() == nil {
				o.analyst = nil
				r.model.report(fmt.Errorf("no review: %w", err))
			}
		}
		close(news)
		<-ctx.Done()
		_ = analyst.Close() // the process is gone whatever it says
	})
	r.applyNews(news)
}

func (r *reviewScreen) applyNews(news <-chan func()) {
	r.model.offLoop(func() func() {
		apply, more := <-news
		return func() {
			if more {
				apply()
				r.applyNews(news)
			}
		}
	})
}

// analysis is of the position shown, or nil if there is none yet.
func (r *reviewScreen) analysis() *engine.Analysis {
	if i, ok := r.played(); ok {
		return r.opinion.Analyses[i]
	}
	return r.opinion.analysis
}

// evaluateShown keeps the engine on the position shown while that is one being tried.
func (r *reviewScreen) evaluateShown() {
	o := &r.opinion
	if o.analyst == nil || o.tried == r.shown() {
		return
	}
	o.stop()
	o.tried, o.analysis = nil, nil
	if _, ok := r.played(); !ok {
		var ctx context.Context
		ctx, o.stop = context.WithCancel(r.ctx)
		o.tried = r.shown()
		r.search(ctx, o.analyst, o.tried, firstSearch)
	}
}

func (r *reviewScreen) search(ctx context.Context, analyst Analyst, p *board.Position, limit clocks.Millis) {
	r.model.offLoop(func() func() {
		analysis, err := analyst.Analyse(ctx, p, limit)
		return func() {
			switch {
			case ctx.Err() != nil:
			case err != nil:
				r.model.report(fmt.Errorf("no evaluation: %w", err))
			default:
				if r.opinion.analysis = &analysis; 4*limit <= longestSearch {
					r.search(ctx, analyst, p, 4*limit)
				}
			}
		}
	})
}
