package review

import (
	"context"
	"slices"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/engine"
	"pawnterm/protocol/board"
)

// budget is how long a review takes, the engine's start included: under 4 s for 40 moves, and less for a short game.
func budget(positions int) time.Duration {
	n := clocks.Millis(positions)
	return max(45*n, min(150*n, 3*clocks.Second)).Duration()
}

// leastThinking is what a position gets even when the budget is spent.
const leastThinking clocks.Millis = 20

// Analyst reviews games. It starts its engine when that is first needed, and is safe for concurrent use.
type Analyst struct {
	setup engine.Setup
	cache cache

	reviewing sync.Mutex // two games at once would spoil what the engine remembers
	starting  sync.Mutex
	engine    engine.Engine
}

// NewAnalyst uses the engine that command starts or, if that is "", the strongest that it
// finds. It keeps finished reviews in a folder.
func NewAnalyst(command string, options []engine.Option, folder string) *Analyst {
	if command == "" {
		command = engine.Strongest()
	}
	setup := engine.Setup{Command: command, Options: options, AllCores: true}
	return &Analyst{setup: setup, cache: cache{folder, setup}}
}

func (a *Analyst) open(ctx context.Context) (e engine.Engine, err error) {
	a.starting.Lock()
	defer a.starting.Unlock()
	if err = ctx.Err(); err == nil && a.engine == nil {
		a.engine, err = a.setup.Open(ctx)
	}
	return a.engine, err
}

// Start starts the engine now, for a caller that wants to know first whether it can.
func (a *Analyst) Start(ctx context.Context) error {
	_, err := a.open(ctx)
	return err
}

// Close returns when no engine is left running. Using the analyst again starts another.
func (a *Analyst) Close() (err error) {
	a.starting.Lock()
	defer a.starting.Unlock()
	if a.engine != nil {
		err, a.engine = a.engine.Close(), nil
	}
	return err
}

// Analyse looks at one position.
func (a *Analyst) Analyse(ctx context.Context, p *board.Position, limit clocks.Millis) (engine.Analysis, error) {
	e, err := a.open(ctx)
	if err != nil {
		return engine.Analysis{}, err
	}
	return e.Analyse(ctx, p, limit)
}

// Review analyses a game from its end, so that the engine remembers what each move led to.
// Progress, unless it is nil, gets a copy of the review after each position.
func (a *Analyst) Review(ctx context.Context, positions []*board.Position, progress func(Review)) (Review, error) {
	r := a.cache.load(positions)
	if r.Done() {
		return r, nil
	}
	a.reviewing.Lock()
	defer a.reviewing.Unlock()
	left := len(positions) - r.Analysed()
	deadline := time.Now().Add(budget(left))
	e, err := a.open(ctx)
	if err != nil {
		return r, err
	}
	r.Engine = e.Name()
	for i, p := range slices.Backward(positions) {
		if r.Analyses[i] != nil {
			continue
		}
		analysis, err := e.Analyse(ctx, p, max(leastThinking, clocks.MillisOf(time.Until(deadline)/time.Duration(left))))
		if err != nil {
			return r, err
		}
		left--
		if r.Analyses[i] = &analysis; progress != nil {
			progress(Review{positions, slices.Clone(r.Analyses), r.Engine})
		}
	}
	a.cache.save(r)
	return r, nil
}
