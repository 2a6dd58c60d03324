package player

import (
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// leavePatience is how long a user who leaves waits for the opponent's last records.
const leavePatience = clocks.Second

// Errors for a request that comes at the wrong time.
var (
	ErrOver      = errors.New("the game is over")
	ErrSuspended = errors.New("the game is suspended: /resume to go on, or /decline to end it")
	ErrNoOffer   = errors.New("there is no offer to answer")
)

func (p *Player) mustBeRunning() error {
	switch {
	case p.memo.Done || p.state.Phase == game.Ended || p.state.EndStands[p.Side]:
		return ErrOver
	case p.state.Phase == game.Suspended:
		return ErrSuspended
	}
	return nil
}

func (e Moved) apply(p *Player) error {
	p.attend() // our time may have run out since the last step
	if err := p.mustBeRunning(); err != nil {
		return err
	}
	position := p.state.Position
	if position.Turn() != p.Side {
		p.premove, p.out.Changed = premove{move: e.Move, mustCapture: e.MustCapture, forPly: position.Ply() + 1}, true
		return nil
	}
	code, legal := position.Code(e.Move)
	if !legal {
		return position.Why(e.Move)
	}
	if !p.state.TurnStarted {
		return errors.New("your turn has not started yet")
	}
	p.sign(code)
	return nil
}

type premove struct {
	move        board.Move
	mustCapture bool
	forPly      int // the plies on the board when it is due; 0 for none
}

func (p *Player) playPremove() {
	due, position := p.premove, p.state.Position
	if due.forPly == 0 || p.mustBeRunning() == nil && position.Ply() == due.forPly-1 {
		return
	}
	p.premove, p.out.Changed = premove{}, true
	if p.mustBeRunning() != nil || position.Ply() != due.forPly || !p.state.TurnStarted {
		return
	}
	code, legal := position.Code(due.move)
	if !legal && due.move.Promotion == board.None {
		due.move.Promotion = board.Queen
		code, legal = position.Code(due.move)
	}
	if legal && (!due.mustCapture || position.Victim(due.move) != board.None) {
		p.sign(code)
	}
}

func (e Acted) apply(p *Player) error {
	p.attend()
	switch e.Action {
	case view.Leave:
		p.leaveBy = min(p.leaveBy, p.now+leavePatience)
		return nil
	case view.DropPremove:
		p.premove, p.out.Changed = premove{}, true
		return nil
	case view.Accept, view.Decline, view.Resume:
		if p.state.Phase == game.Suspended && !p.memo.Done {
			return p.answerSuspension(e.Action != view.Decline)
		}
	default:
	}
	if err := p.mustBeRunning(); err != nil {
		return err
	}
	op, err := p.opFor(e.Action)
	if err != nil {
		return err
	}
	return p.signIfValid(op)
}

func (p *Player) signIfValid(op protocol.Op) error {
	if why := p.whyVoid(op); why != "" {
		return fmt.Errorf("not now: %s", why)
	}
	p.sign(op)
	return nil
}

func (p *Player) answerSuspension(goOn bool) error {
	switch {
	case p.state.EndStands[p.Side]:
		return ErrOver
	case !goOn:
		p.decline()
		return nil
	case p.state.Resumed[p.Side]:
		return fmt.Errorf("you have agreed to go on; %s has not answered yet", p.opponentName())
	}
	return p.signIfValid(protocol.OpResume)
}

func (p *Player) opFor(action view.Action) (protocol.Op, error) {
	theirs := func(offer game.Offer) bool { return offer.Stands && offer.By == p.opponent }
	draw, takeback := theirs(p.state.DrawOffer), theirs(p.state.TakebackOffer)
	switch {
	case action == view.Resign:
		return protocol.OpResign, nil
	case action == view.Abort:
		return protocol.OpAbort, nil
	case draw && (action == view.OfferDraw || action == view.Accept):
		return protocol.OpDrawAccept, nil
	case draw && action == view.Decline:
		return protocol.OpDrawDecline, nil
	case takeback && (action == view.Accept || action == view.AcceptTakeback):
		return protocol.OpTakebackAccept, nil
	case takeback && (action == view.Decline || action == view.DeclineTakeback):
		return protocol.OpTakebackDecline, nil
	case action == view.OfferDraw:
		return protocol.OpDrawOffer, nil
	case action == view.OfferTakeback:
		return protocol.OpTakebackOffer, nil
	case action == view.Resume:
		return 0, errors.New("the game is not suspended")
	}
	return 0, ErrNoOffer
}
