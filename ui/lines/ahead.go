package lines

import (
	"errors"
	"fmt"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

const maxWaitingMoves = protocol.MaxRecords

func (s *Session) canMove() bool {
	t := s.table()
	return t != nil && !t.Spectating && t.MyTurn() && t.State.TurnStarted
}

// move plays a move now, keeps it for a later turn, or has the node say why neither will do.
func (s *Session) move(line string) {
	t := s.table()
	noTurnWillCome := t != nil && (t.Spectating || t.Done || t.State.Phase == game.Ended)
	if !s.canMove() && !noTurnWillCome {
		s.typeAhead(line)
	} else if err := s.submit(view.Line{Text: line, Exact: s.exact}); errors.Is(err, view.ErrSuspended) {
		s.typeAhead(line)
	} else if err != nil {
		s.fail(err)
	}
}

func (s *Session) typeAhead(line string) {
	if err := s.whyNever(line); err != nil {
		s.fail(err)
		return
	}
	said := protocol.Printable(line, view.NameCells) + " waits for your turn"
	if ahead := len(s.waiting); ahead > 0 {
		said += ", behind " + view.Counted(ahead, "move")
	}
	if said += ". /cancel drops it."; s.table() != nil && s.table().AsksToResume() {
		said += " The game is suspended: type /resume to go on."
	}
	s.waiting = append(s.waiting, line)
	s.say("premove", said)
}

// whyNever refuses at once what no play of the opponent's could make right.
func (s *Session) whyNever(line string) (err error) {
	switch t := s.table(); {
	case len(s.waiting) >= maxWaitingMoves:
		return fmt.Errorf("at most %d moves can be typed ahead", maxWaitingMoves)
	case t == nil || len(s.waiting) > 0:
		if _, err = board.Start().Parse(line); !errors.Is(err, board.ErrNotAMove) {
			return nil
		}
	case t.State.Position.Turn() == t.Side && s.exact:
		_, err = t.State.Position.ParseExact(line)
	case t.State.Position.Turn() == t.Side:
		_, err = t.State.Position.Parse(line)
	default:
		_, err = t.State.Position.ParsePremove(line)
		if _, ambiguous := errors.AsType[*board.AmbiguousError](err); ambiguous {
			return nil
		}
	}
	return err
}

// playWaiting drops the moves behind one that is refused: they were meant for another position.
func (s *Session) playWaiting() {
	for len(s.waiting) > 0 && s.canMove() {
		line := s.waiting[0]
		s.waiting = s.waiting[1:]
		if err := s.submit(view.Line{Text: line, Exact: s.exact}); errors.Is(err, view.ErrSuspended) {
			s.waiting = append([]string{line}, s.waiting...)
			return
		} else if err != nil {
			s.fail(fmt.Errorf("%s was typed ahead, and not played: %w", protocol.Printable(line, view.NameCells), err))
			s.dropWaiting()
		}
	}
}

func (s *Session) dropWaiting() {
	if len(s.waiting) > 0 {
		s.say("notice", "Dropped "+view.Counted(len(s.waiting), "move")+" typed ahead.")
		s.waiting = nil
	}
}
