// Package bot lets an engine sit at a node's table, as a user would.
package bot

import (
	"context"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/engine"
	"pawnterm/internal/node"
	"pawnterm/internal/player"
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
}

// Run returns nil when ctx or the node ends, and an error if the engine fails.
func (b Bot) Run(ctx context.Context, runner *node.Runner) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var thinkingOn turn
	stopThinking := func() {}
	for s := range runner.Latest(ctx) {
		b.answer(ctx, runner, s)
		if now := turnOf(s.Table); now != thinkingOn {
			stopThinking()
			if thinkingOn = now; now != (turn{}) {
				stopThinking = b.think(ctx, runner, &s.Table.View, func(err error) { fail(failure{err}) })
			}
		}
	}
	if failed, ok := context.Cause(ctx).(failure); ok { //nolint:errorlint // it is never wrapped
		return failed.error
	}
	return nil
}

type failure struct{ error }

// turn tells one turn of ours from any other, also after a takeback or a suspension.
type turn struct {
	game  protocol.GameID
	given game.Ref
	start clocks.Millis
}

func turnOf(t *node.Table) turn {
	if t == nil || t.Spectating || !t.MyTurn() || !t.State.TurnStarted {
		return turn{}
	}
	return turn{t.Genesis.ID, t.State.TurnGivenBy, t.State.TurnStart}
}

func (b Bot) think(ctx context.Context, runner *node.Runner, view *player.View, fail func(error)) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	now := runner.Now()
	request := engine.Request{
		Position: view.State.Position, Increment: view.Genesis.Terms.Time.Increment, MoveTime: b.MoveTime,
		Clocks: [2]clocks.Millis{max(1, view.Clock(protocol.White, now)), max(1, view.Clock(protocol.Black, now))},
	}
	paced := time.After(min(b.Pace, request.Clocks[view.Side]/100).Duration())
	go func() {
		move, err := b.Engine.Move(ctx, request)
		if err != nil {
			if ctx.Err() == nil {
				fail(err)
			}
			return
		}
		submit(ctx, runner, move, paced)
	}()
	return stop
}

// submit tries until the turn is over, since a full disk refuses moves for a while.
func submit(ctx context.Context, runner *node.Runner, move board.Move, when <-chan time.Time) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-when:
		}
		if ctx.Err() != nil || <-runner.Submit(node.Play{Move: move}) == nil {
			return
		}
		when = time.After(time.Second)
	}
}

// answer may repeat itself on a snapshot that is out of date; the node then refuses, harmlessly.
func (b Bot) answer(ctx context.Context, runner *node.Runner, s *node.Snapshot) {
	t := s.Table
	switch {
	case t != nil && t.AsksToResume():
		<-runner.Submit(node.Act{Action: player.Resume})
	case !b.Host:
	case len(s.Incoming) > 0 && s.Incoming[0].Stage == node.Waiting:
		<-runner.Submit(node.AcceptChallenge{ID: s.Incoming[0].ID})
	case t == nil || t.State.Phase != game.Running:
	case t.State.TakebackOffer.Stands && t.State.TakebackOffer.By != t.Side:
		<-runner.Submit(node.Act{Action: player.AcceptTakeback})
	case t.State.DrawOffer.Stands && t.State.DrawOffer.By != t.Side:
		<-runner.Submit(node.Act{Action: b.answerDraw(ctx, &t.View)})
	}
}

func (b Bot) answerDraw(ctx context.Context, view *player.View) player.Action {
	score, err := engine.Builtin(0).Evaluate(ctx, view.State.Position, drawThinking)
	if view.Side == protocol.Black {
		score.Centipawns = -score.Centipawns
	}
	if err == nil && (score.Centipawns < -10*drawMargin || view.State.Position.Ply() >= drawFromPly && score.Centipawns <= drawMargin) {
		return player.Accept
	}
	return player.Decline
}
