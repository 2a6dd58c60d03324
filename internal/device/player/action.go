package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// leavePatience is how long a user who leaves waits for the opponent's last records.
const leavePatience = clocks.Second

func (p *Player) mustBeRunning() error {
	switch {
	case p.asks() || p.state.Phase == game.Suspended && !p.over():
		return view.ErrSuspended
	case p.over():
		return view.ErrOver
	}
	return nil
}

func (p *Player) over() bool {
	return p.memo.Done || p.state.Phase == game.Ended || p.state.EndStands[p.Side] || p.state.HeldBack != protocol.Outcome{}
}

func (e Moved) apply(p *Player) error {
	if p.state.Position.Turn() == p.Side && !p.flaggedByDate() {
		p.stopAwaitingPing()
	}
	p.attend() // our time may have run out since the last step
	if err := p.mustBeRunning(); err != nil && (p.over() || !p.suspendedQuietly()) {
		return err
	}
	position := p.state.Position
	if position.Turn() != p.Side {
		p.premove, p.out.Changed = premove{move: e.Move, mustCapture: e.MustCapture, stands: true, forPly: position.Ply() + 1}, true
		return nil
	}
	code, legal := position.Code(e.Move)
	if !legal {
		return position.Why(e.Move)
	}
	if !p.canMove() {
		p.premove, p.out.Changed = premove{move: e.Move, stands: true, forPly: position.Ply()}, true
		return nil
	}
	p.sign(code)
	return nil
}

func (p *Player) canMove() bool {
	return p.state.Phase == game.Running && p.state.TurnStarted && p.memo.Reboot.Uncounted == 0
}

type premove struct {
	move        board.Move
	mustCapture bool
	stands      bool
	forPly      int // the plies on the board when it is due
}

func (p *Player) playPremove() {
	due, position := p.premove, p.state.Position
	waits := position.Ply() == due.forPly-1 || position.Ply() == due.forPly && !p.canMove()
	if !due.stands || waits && !p.over() {
		return
	}
	p.premove, p.out.Changed = premove{}, true
	if p.over() || position.Ply() != due.forPly {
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
	switch e.Action {
	case view.DropPremove:
	case view.Resign: // which loses at any date
		p.stopHoldingAcks()
	default:
		if p.flaggedByDate() { // signing anything would either take that flag or escape it
			return view.ErrFlaggedByDate
		}
		p.stopAwaitingPing()
	}
	p.attend()
	switch e.Action {
	case view.Leave:
		p.leaveBy = min(p.leaveBy, p.now+leavePatience)
		return nil
	case view.DropPremove:
		p.premove, p.out.Changed = premove{}, true
		return nil
	case view.Accept, view.Decline, view.Resume:
		if p.asks() || p.state.Phase == game.Suspended && !p.suspendedQuietly() && !p.memo.Done {
			return p.answerQuestion(e.Action != view.Decline)
		}
	default:
	}
	if p.suspendedQuietly() && !p.over() {
		p.postponed = e.Action
		return nil
	}
	if err := p.mustBeRunning(); err != nil {
		return err
	}
	if !p.due(p.holdAcksUntil) { // without those ACKs it could be void
		p.postponed = e.Action
		return nil
	}
	return p.act(e.Action)
}

// actPostponed does what the user asked for during a wait that was not on the screen.
func (p *Player) actPostponed() {
	if action := p.postponed; action != 0 && p.state.Phase != game.Suspended && p.due(p.holdAcksUntil) {
		if p.postponed = 0; p.mustBeRunning() == nil {
			if err := p.act(action); err != nil {
				p.notify(view.NoticeError, err.Error())
			}
		}
	}
}

func (p *Player) act(action view.Action) error {
	op, err := p.opFor(action)
	if err != nil {
		return err
	}
	if why := p.whyVoid(op); why != "" {
		return view.NotNow(why)
	}
	p.sign(op)
	return nil
}

func (p *Player) answerQuestion(goOn bool) error {
	switch {
	case p.asks():
		p.answer(goOn)
	case p.state.EndStands[p.Side]:
		return view.ErrOver
	case !goOn:
		p.decline()
	}
	return nil // the device has agreed to go on already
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
		return 0, view.ErrNotSuspended
	}
	return 0, view.ErrNoOffer
}
