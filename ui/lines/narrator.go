package lines

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const helpHint = "Type /help for the commands."

// narrator turns the differences between snapshots into events.
type narrator struct {
	emit        func(Event)
	now         func() clocks.Millis
	last        *view.Snapshot
	eventTold   string
	pairingTold view.Pairing
	greeted     bool
	linkSeen    bool
	ending      string // as it was told
}

func (n *narrator) tell(s *view.Snapshot) view.Changes {
	last, changes := n.last, view.Diff(n.last, s)
	if s.Addr != last.Addr {
		n.greeted = true
		n.emit(listeningEvent{event("listening", "You are %s, listening on %s. %s", s.Me.Name, s.Reachable, helpHint), s.Addr, s.Me.Name, s.Me.Key.Fingerprint(), s.WebSocket})
	}
	n.last = s
	n.challenges(&changes)
	if s.Table != nil {
		n.table(last.Table, s.Table, &changes)
	}
	n.tournament(s.Event)
	for _, fault := range changes.Faults {
		n.emit(faultEventOf(fault, s))
	}
	for _, notice := range changes.Notices {
		if notice.Kind != view.NoticeFailed { // a failure ends the run, and is told as its error
			n.notice(notice.Text)
		}
	}
	if changes.Trouble && s.Trouble != "" {
		n.emit(message("error", s.Trouble))
	} else if changes.Trouble {
		n.notice("The game is being saved again.")
	}
	return changes
}

// notice tells text, unless it is "".
func (n *narrator) notice(text string) {
	if text != "" {
		n.emit(message("notice", text))
	}
}

func (n *narrator) table(last, t *view.Table, changes *view.Changes) {
	if changes.NewGame {
		n.start(t)
	}
	n.board(t, changes)
	for _, offer := range changes.Offers {
		n.offer(t, offer)
	}
	if changes.Link {
		n.link(t)
	}
	if changes.Phase {
		n.phase(t)
	} else if !changes.NewGame && t.State.Phase == game.Suspended && !t.Spectating && t.State.Resumed[t.Side] && !last.State.Resumed[t.Side] {
		n.notice("Waiting for " + t.Opponent() + " to go on too.")
	}
	for _, line := range changes.Chat {
		from := t.Opponent()
		n.emit(chatEvent{event("chat", "%s says: %s", from, line.Text), from, line.Text})
	}
	if changes.Done {
		n.end(t)
	}
}

func (n *narrator) start(t *view.Table) {
	e := startEvent{Game: t.Genesis.ID.String(), Moves: []string{}, White: t.Name(protocol.White), Black: t.Name(protocol.Black), Time: t.Genesis.Terms.Time.String()}
	n.linkSeen, n.ending = false, ""
	for _, ply := range t.State.Plies() {
		e.Moves = append(e.Moves, ply.Move.UCI())
	}
	opening := fmt.Sprintf("Watching %s, White, against %s, Black, at %s.", e.White, e.Black, spokenTime(t.Genesis.Terms.Time))
	if !t.Spectating {
		e.Color, e.Opponent = t.Side.String(), t.Opponent()
		opening = fmt.Sprintf("You play %s against %s, at %s.", e.Color, e.Opponent, spokenTime(t.Genesis.Terms.Time))
	}
	if len(e.Moves) > 0 {
		opening += " " + spokenMoves(t)
	}
	if !n.greeted {
		n.greeted, opening = true, opening+" "+helpHint
	}
	e.base = base{"start", sentences(opening, whoseTurn(t))}
	n.emit(e)
}

func (n *narrator) board(t *view.Table, changes *view.Changes) {
	if changes.TakenBack > 0 {
		said := sentences(view.Counted(changes.TakenBack, "move")+" taken back.", whoseTurn(t))
		n.emit(takebackEvent{base{"takeback", said}, t.State.Position.Ply() - len(changes.Plies)})
	}
	for _, ply := range changes.Plies {
		n.emit(moveEvent{base{"move", spokenPly(t, ply)}, ply.Position.Ply(), ply.Move.UCI(), ply.SAN, ply.Clocks[protocol.White], ply.Clocks[protocol.Black]})
	}
}

func (n *narrator) offer(t *view.Table, offer view.OfferChange) {
	what := "a draw"
	if offer.Kind == view.TakebackOffer {
		what = "to take a move back"
	}
	e := offerEvent{Kind: string(offer.Kind), By: offer.By.String()}
	switch {
	case !offer.Stands:
		e.base = event("offer_declined", "The %s offer no longer stands.", offer.Kind)
	case t.Spectating:
		e.base = event("offer", "%s offers %s.", t.Name(offer.By), what)
	case offer.By == t.Side:
		e.base = event("offer", "You offer %s.", what)
	default:
		e.base = event("offer", "%s offers %s. Type /accept or /decline.", t.Name(offer.By), what)
	}
	n.emit(e)
}

func (n *narrator) link(t *view.Table) {
	up := t.Link.Responsive
	switch {
	case t.Done || t.State.Phase == game.Ended:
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

func (n *narrator) phase(t *view.Table) {
	switch phase := t.State.Phase; {
	case t.AsksToResume() && !t.Spectating:
		n.emit(message("suspended", t.Ending()+" Type /resume to go on, or /decline to end it."))
	case phase == game.Suspended:
		n.emit(message("suspended", t.Ending()))
	case phase == game.Running:
		n.emit(message("resumed", sentences("The game goes on.", whoseTurn(t))))
	default:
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
