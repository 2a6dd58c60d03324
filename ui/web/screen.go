package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// update is a message to a seated phone.
type update struct {
	Now   clocks.Millis `json:"now"`
	Token string        `json:"token,omitempty"` // in the first
	// Parts are those of the screen that have changed, by name. One that has gone is null.
	Parts    map[string]json.RawMessage `json:"parts,omitempty"`
	Line     *line                      `json:"line,omitempty"`
	Answered int                        `json:"answered,omitempty"` // how many requests the screen now reflects
	Notices  []string                   `json:"notices,omitempty"`
}

func (u *update) empty() bool {
	return len(u.Parts) == 0 && u.Line == nil && u.Answered == 0 && len(u.Notices) == 0
}

// line changes the phone's list of the game's positions, so that a move costs the same late in a game as early.
type line struct {
	Keep int        `json:"keep"`
	Add  []position `json:"add,omitempty"`
}

// position is as the hall's board.js draws it.
type position struct {
	FEN      string `json:"fen"`
	Check    bool   `json:"check,omitempty"`
	LastMove string `json:"lastMove,omitempty"`
	SAN      string `json:"san,omitempty"`
}

// screen is what one phone has been told.
type screen struct {
	downloads view.DownloadPath
	snapshot  *view.Snapshot
	parts     map[string]json.RawMessage
	stopped   *[2]clocks.Millis // the clocks, if the game ended between two moves
	answered  int
	next      update
}

func newScreen(token string, downloads view.DownloadPath) *screen {
	return &screen{downloads: downloads, parts: map[string]json.RawMessage{}, next: update{Token: token}}
}

const noticeCells = 300

// answer counts a request as done, and passes its refusal on as a sentence.
func (s *screen) answer(refusal error) {
	s.answered++
	s.next.Answered = s.answered
	if refusal == nil {
		return
	}
	text := protocol.Printable(refusal.Error(), noticeCells)
	if errors.Is(refusal, view.ErrSuspended) { // its words name commands that a phone lacks
		text = "the game is suspended"
	}
	first, size := utf8.DecodeRuneInString(text)
	s.tell(string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + ".")
}

func (s *screen) tell(text string) { s.next.Notices = append(s.next.Notices, text) }

// follow returns what the phone lacks to show a snapshot, and counts it as told.
func (s *screen) follow(snapshot *view.Snapshot, now clocks.Millis) *update {
	if s.snapshot == nil { // old notices are no news after a reload
		s.snapshot = &view.Snapshot{Notices: snapshot.Notices}
	}
	changes := view.Diff(s.snapshot, snapshot)
	for _, notice := range changes.Notices {
		s.tell(notice.Text)
	}
	scene := scene{Snapshot: snapshot, now: now, downloads: s.downloads}
	if snapshot.Table != nil {
		s.followTable(snapshot.Table, &changes, now)
		s.put("table", scene.table(s.stopped))
		s.put("card", scene.card())
		s.put("chat", chatOf(snapshot.Table))
	} else {
		s.put("table", nil)
		s.put("lobby", scene.lobby())
		s.put("event", scene.event())
	}
	s.put("question", scene.question())
	u := s.next
	u.Now, s.next, s.snapshot = now, update{}, snapshot
	return &u
}

func (s *screen) put(name string, part any) {
	encoded, _ := json.Marshal(part) // it holds nothing that can fail
	if bytes.Equal(encoded, s.parts[name]) {
		return
	}
	if s.next.Parts == nil {
		s.next.Parts = map[string]json.RawMessage{}
	}
	s.parts[name], s.next.Parts[name] = encoded, encoded
}

func (s *screen) followTable(t *view.Table, changes *view.Changes, now clocks.Millis) {
	switch {
	case changes.NewGame:
		s.next.Line = &line{Add: append([]position{{FEN: board.Start().FEN()}}, positionsOf(t.State.Plies())...)}
	case changes.Moved():
		s.next.Line = &line{Keep: 1 + t.State.Position.Ply() - len(changes.Plies), Add: positionsOf(changes.Plies)}
	}
	if s.next.Line != nil || t.Ticking {
		s.stopped = nil
	} else if s.stopped == nil {
		s.stopped = t.ClocksAtEnd(&s.snapshot.Table.Game, now)
	}
	for _, offer := range changes.Offers {
		if offer.By == t.Side && !offer.Stands && !changes.Moved() {
			s.tell(t.Opponent() + " declined the " + string(offer.Kind) + ".")
		}
	}
}

func positionsOf(plies []game.Ply) (positions []position) {
	for _, ply := range plies {
		positions = append(positions, position{ply.Position.FEN(), ply.Position.InCheck(), ply.Move.UCI(), ply.SAN})
	}
	return positions
}
