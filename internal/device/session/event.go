package session

import (
	"errors"
	"slices"

	"pawnterm/internal/view"
)

// followEvent ends the session when the event that it entered is over, and its last game is signed.
func (s *Session) followEvent() {
	number := 0
	for snapshot := range s.Latest(s.ctx) {
		e, t := snapshot.Event, snapshot.Table
		if e != nil && number == 0 {
			number = e.Number
		}
		failed := slices.IndexFunc(snapshot.Notices, func(n view.Notice) bool { return n.Kind == view.NoticeFailed })
		switch {
		case number != 0 && (e == nil || e.Number != number || e.Phase == view.EventOver):
			if t == nil || t.Done || t.Spectating || t.State.EndStands[t.Side] {
				s.Submit(view.Quit{})
				return
			}
		case failed >= 0 && s.cfg.NoLobby && !e.Inside() && (e == nil || e.Phase != view.EventFinishing):
			s.fail(errors.New(snapshot.Notices[failed].Text))
			return
		}
	}
}
