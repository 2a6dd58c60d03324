// Package bot lets an engine sit at a node's table, as a user would.
package bot

import (
	"context"
	"errors"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/device/node"
	"pawnterm/internal/engine"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

const (
	// A host agrees to a draw from this ply on, unless it stands better than drawMargin.
	drawFromPly                    = 40
	drawMargin   engine.Centipawns = 30
	drawThinking clocks.Millis     = 50
)

// Bot plays every game at one node.
type Bot struct {
	Engine   engine.Engine
	MoveTime clocks.Millis
	// Host makes it a whole opponent, which also answers challenges and offers.
	Host bool
	// Pace is the least time that a move takes, while the clock allows it.
	Pace clocks.Millis
	// Queue, if not nil, is where it waits to think.
	Queue *Queue
}

// seat is a Bot at work.
type seat struct {
	Bot
	runner *node.Runner
	// acting keeps a move from following a takeback, which would make it a premove.
	acting sync.Mutex
}

// Run returns nil when ctx or the node ends, and an error if the engine fails.
func (b Bot) Run(ctx context.Context, runner *node.Runner) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	seated := &seat{Bot: b, runner: runner}
	var thinkingOn turn
	stopThinking := func() {}
	for s := range runner.Latest(ctx) {
		seated.answer(ctx, s)
		if now := turnOf(s.Table); now != thinkingOn {
			stopThinking()
			if thinkingOn = now; now != (turn{}) {
				stopThinking = seated.think(ctx, s.Table, func(err error) { fail(engineError{err}) })
			}
		}
	}
	if failed, ok := errors.AsType[engineError](context.Cause(ctx)); ok {
		return failed.error
	}
	return nil
}

type engineError struct{ error }

// turn tells one turn of ours from any other, also after a takeback or a suspension.
type turn struct {
	game  protocol.GameID
	given game.Ref
	start clocks.Millis
}

func turnOf(t *view.Table) turn {
	if t == nil || t.Spectating || !t.MyTurn() || !t.State.TurnStarted {
		return turn{}
	}
	return turn{t.Genesis.ID, t.State.TurnGivenBy, t.State.TurnStart}
}

func (b *seat) think(ctx context.Context, t *view.Table, fail func(error)) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	now := b.runner.Now()
	request := engine.Request{
		Position: t.State.Position, Increment: t.Genesis.Terms.Time.Increment, MoveTime: b.MoveTime,
		Clocks: [2]clocks.Millis{max(1, t.Clock(protocol.White, now)), max(1, t.Clock(protocol.Black, now))},
	}
	paced := time.After(min(b.Pace, request.Clocks[t.Side]/100).Duration())
	go func() {
		defer bulkhead.Catch(ctx)
		move, err := board.Move{}, context.Canceled
		b.Queue.inTurn(ctx, request.MoveTime, func(limit clocks.Millis) {
			request.MoveTime = limit
			move, err = b.Engine.Move(ctx, request)
		})
		if err != nil {
			if ctx.Err() == nil {
				fail(err)
			}
			return
		}
		select {
		case <-ctx.Done():
		case <-paced:
			b.play(turnOf(t), move)
		}
	}()
	return stop
}

// do waits for the node. A refusal means that the game has moved on, which the next snapshot shows.
func (b *seat) do(command view.Command) { <-b.runner.Submit(command) } //nolint:errcheck // see above

func (b *seat) play(on turn, move board.Move) {
	b.acting.Lock()
	defer b.acting.Unlock()
	if turnOf(b.runner.Snapshot().Table) == on {
		b.do(view.Play{Move: move})
	}
}

func (b *seat) answer(ctx context.Context, s *view.Snapshot) {
	b.acting.Lock()
	defer b.acting.Unlock()
	t := s.Table
	switch {
	case t != nil && t.AsksToResume() && !b.Host:
		b.do(view.Act{Action: view.Decline}) // nobody is there to ask, and a cheat could take time for ever
	case t != nil && t.AsksToResume():
		b.do(view.Act{Action: view.Resume})
	case !b.Host:
	case len(s.Incoming) > 0 && s.Incoming[0].Stage == view.Waiting:
		b.do(view.AcceptChallenge{ID: s.Incoming[0].ID})
	case t == nil || t.State.Phase != game.Running:
	case t.State.TakebackOffer.Stands && t.State.TakebackOffer.By != t.Side:
		b.do(view.Act{Action: view.AcceptTakeback})
	case t.State.DrawOffer.Stands && t.State.DrawOffer.By != t.Side:
		b.do(view.Act{Action: b.answerDraw(ctx, &t.Game)})
	}
}

func (b Bot) answerDraw(ctx context.Context, shown *view.Game) view.Action {
	analysis, err := engine.Analysis{}, context.Canceled
	b.Queue.inTurn(ctx, drawThinking, func(limit clocks.Millis) { analysis, err = engine.Builtin(0).Analyse(ctx, shown.State.Position, limit) })
	lead := analysis.Score.Centipawns
	if shown.Side == protocol.Black {
		lead = -lead
	}
	if err == nil && (lead < -10*drawMargin || shown.State.Position.Ply() >= drawFromPly && lead <= drawMargin) {
		return view.Accept
	}
	return view.Decline
}
