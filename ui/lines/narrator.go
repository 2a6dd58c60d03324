package lines

import (
	"fmt"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

const helpHint = "Type /help for the commands."

// narrator turns the differences between snapshots into events.
type narrator struct {
	emit     func(Event)
	last     *view.Snapshot
	moves    []board.Move
	greeted  bool
	linkSeen bool
	ending   string // as it was told
	notices  int
	chat     int
}

func (n *narrator) tell(s *view.Snapshot) {
	last := n.last
	if s.Addr != last.Addr {
		n.greeted = true
		n.emit(listeningEvent{event("listening", "You are %s, listening on %s. %s", s.Me.Name, s.Addr, helpHint), s.Addr, s.Me.Name, s.Me.Key.Fingerprint()})
	}
	n.last = s
	n.challenges(last, s)
	if s.Table != nil {
		n.table(last.Table, s.Table)
	}
	for _, notice := range s.Notices {
		// A failure ends the run, and is told as its error.
		if notice.Number > n.notices && notice.Kind != view.NoticeFailed {
			n.emit(message("notice", notice.Text))
		}
		n.notices = max(n.notices, notice.Number)
	}
	if s.Trouble != "" && last.Trouble == "" {
		n.emit(message("error", s.Trouble))
	} else if s.Trouble == "" && last.Trouble != "" {
		n.emit(message("notice", "The game is being saved again."))
	}
}

func (n *narrator) table(last, t *view.Table) {
	if last == nil || last.Genesis.ID != t.Genesis.ID {
		n.start(t)
		last = &view.Table{}
	} else if last.State.Position != t.State.Position {
		n.board(last, t)
	}
	n.offer("draw", "a draw", last, t, last.State.DrawOffer, t.State.DrawOffer)
	n.offer("takeback", "to take a move back", last, t, last.State.TakebackOffer, t.State.TakebackOffer)
	n.link(last, t)
	n.phase(last, t)
	for _, line := range t.Chat {
		if line.Number > n.chat {
			if n.chat = line.Number; !line.Mine {
				from := t.Name(t.Side.Other())
				n.emit(chatEvent{event("chat", "%s says: %s", from, line.Text), from, line.Text})
			}
		}
	}
	if t.Done && !last.Done {
		n.end(t)
	}
}

func (n *narrator) start(t *view.Table) {
	e := startEvent{Game: t.Genesis.ID.String(), Moves: []string{}, White: t.Name(protocol.White), Black: t.Name(protocol.Black), Time: t.Genesis.Terms.Time.String()}
	n.moves, n.linkSeen, n.ending = nil, false, ""
	for _, ply := range t.State.Plies() {
		n.moves, e.Moves = append(n.moves, ply.Move), append(e.Moves, ply.Move.UCI())
	}
	opening := fmt.Sprintf("Watching %s, White, against %s, Black, at %s.", e.White, e.Black, spokenTime(t.Genesis.Terms.Time))
	if !t.Spectating {
		e.Color, e.Opponent = t.Side.String(), t.Name(t.Side.Other())
		opening = fmt.Sprintf("You play %s against %s, at %s.", e.Color, e.Opponent, spokenTime(t.Genesis.Terms.Time))
	}
	if len(n.moves) > 0 {
		opening += " " + spokenMoves(t)
	}
	if !n.greeted {
		n.greeted, opening = true, opening+" "+helpHint
	}
	e.base = base{"start", sentences(opening, whoseTurn(t))}
	n.emit(e)
}

func (n *narrator) board(last, t *view.Table) {
	if ply, ok := t.State.LastPly(); ok && t.State.Position.Parent() == last.State.Position {
		n.move(t, ply)
		return
	}
	plies, same := t.State.Plies(), 0
	for same < min(len(plies), len(n.moves)) && plies[same].Move == n.moves[same] {
		same++
	}
	if same < len(n.moves) {
		n.emit(takebackEvent{base{"takeback", sentences(fmt.Sprintf("%s taken back.", count(len(n.moves)-same, "move")), whoseTurn(t))}, same})
		n.moves = n.moves[:same]
	}
	for _, ply := range plies[same:] {
		n.move(t, ply)
	}
}

func (n *narrator) move(t *view.Table, ply game.Ply) {
	n.moves = append(n.moves, ply.Move)
	n.emit(moveEvent{base{"move", spokenPly(t, ply)}, len(n.moves), ply.Move.UCI(), ply.SAN, ply.Clocks[protocol.White], ply.Clocks[protocol.Black]})
}

func (n *narrator) offer(kind, what string, last, t *view.Table, was, is game.Offer) {
	switch {
	case is.Stands && is != was && !t.Spectating && is.By == t.Side:
		n.emit(offerEvent{event("offer", "You offer %s.", what), kind, is.By.String()})
	case is.Stands && is != was && t.Spectating:
		n.emit(offerEvent{event("offer", "%s offers %s.", t.Name(is.By), what), kind, is.By.String()})
	case is.Stands && is != was:
		n.emit(offerEvent{event("offer", "%s offers %s. Type /accept or /decline.", t.Name(is.By), what), kind, is.By.String()})
	case was.Stands && !is.Stands && t.State.Phase == game.Running && t.State.Position.Ply() >= last.State.Position.Ply():
		n.emit(offerEvent{event("offer_declined", "The %s offer no longer stands.", kind), kind, was.By.String()})
	}
}

func (n *narrator) link(last, t *view.Table) {
	up := t.Link.Responsive
	switch {
	case up == last.Link.Responsive || t.Done || t.State.Phase == game.Ended:
	case !up && t.Spectating:
		n.emit(linkEvent{event("link", "The link is down. Reconnecting."), false})
	case !up:
		n.emit(linkEvent{event("link", "The link is down. Reconnecting; you can still move."), false})
	case n.linkSeen:
		n.emit(linkEvent{event("link", "The link is back."), true})
	default:
		n.emit(linkEvent{event("link", ""), true})
	}
	n.linkSeen = n.linkSeen || up
}

func (n *narrator) phase(last, t *view.Table) {
	was, is := last.State.Phase, t.State.Phase
	switch {
	case is == game.Suspended && was != is && t.AsksToResume() && !t.Spectating:
		n.emit(message("suspended", t.Ending()+" Type /resume to go on, or /decline to end it."))
	case is == game.Suspended && was != is:
		n.emit(message("suspended", t.Ending()))
	case is == game.Suspended && !t.Spectating && t.State.Resumed[t.Side] && !last.State.Resumed[t.Side]:
		n.emit(message("notice", "Waiting for "+t.Name(t.Side.Other())+" to go on too."))
	case is == game.Running && was != is:
		n.emit(message("resumed", sentences("The game goes on.", whoseTurn(t))))
	case is == game.Ended && (was != is || last.State.Outcome != t.State.Outcome):
		n.ending = sentences(t.Ending(), t.Explanation)
		n.emit(message("ending", n.ending))
	}
}

func (n *narrator) end(t *view.Table) {
	s, ending := &t.State, sentences(t.Ending(), t.Explanation)
	spoken := "Both players have signed the result."
	if !s.Closed {
		spoken = "No result bears both players' signatures."
	}
	if ending != n.ending {
		spoken = sentences(ending, spoken)
	}
	n.emit(endEvent{base{"end", spoken}, t.Genesis.ID.String(), string(s.Status()), s.Outcome.Result.String(), s.Outcome.Termination.String(), s.Closed, ending})
}
