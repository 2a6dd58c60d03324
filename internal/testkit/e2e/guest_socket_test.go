//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"maps"
	stdnet "net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type phoneMessage map[string]any

// phoneSocket is a phone's WebSocket with no page behind it, so it can send what no page would.
type phoneSocket struct {
	hall *guestHall
	conn *websocket.Conn
	sent int

	parts map[string]json.RawMessage
	heard struct {
		Token, Ended string
		Forget       bool
		Answered     int
	}
	notices []string
}

func (h *guestHall) dialSocket(origin string) (*websocket.Conn, int) {
	conn, response, _ := websocket.Dial(h.Context(), h.process.Page+"play/socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial does
	if response == nil {
		h.Fatal("the page does not answer")
	}
	return conn, response.StatusCode
}

func (h *guestHall) socket() *phoneSocket {
	conn, status := h.dialSocket(strings.TrimSuffix(h.process.Page, "/"))
	if conn == nil {
		h.Fatalf("the socket was refused with %d", status)
	}
	conn.SetReadLimit(1 << 20)
	h.Cleanup(func() { _ = conn.CloseNow() })
	return &phoneSocket{hall: h, conn: conn, parts: map[string]json.RawMessage{}}
}

func (s *phoneSocket) send(m phoneMessage) {
	s.hall.Helper()
	s.sent++
	s.hall.must(wsjson.Write(s.hall.Context(), s.conn, m))
}

func (s *phoneSocket) await(what string, holds func() bool) {
	s.hall.Helper()
	ctx, cancel := context.WithTimeout(s.hall.Context(), hallPatience)
	defer cancel()
	for !holds() {
		_, message, err := s.conn.Read(ctx)
		if err != nil {
			s.hall.Fatalf("waiting for %s: %v; heard %+v, %q, %s", what, err, s.heard, s.notices, s.parts)
		}
		var update struct {
			Parts   map[string]json.RawMessage
			Notices []string
		}
		s.hall.must(json.Unmarshal(message, &update))
		s.hall.must(json.Unmarshal(message, &s.heard))
		maps.Copy(s.parts, update.Parts)
		s.notices = append(s.notices, update.Notices...)
	}
}

func (s *phoneSocket) greet(m phoneMessage) *phoneSocket {
	s.hall.Helper()
	s.send(m)
	s.sent = 0
	s.await("a seat or a refusal", func() bool { return s.heard.Token+s.heard.Ended != "" })
	return s
}

// entrant is a new guest who has entered the event.
func (h *guestHall) entrant(name string) *phoneSocket {
	h.Helper()
	s := h.socket().greet(phoneMessage{"name": name})
	s.until(`"do":"enter"`)
	s.send(phoneMessage{"do": "enter"})
	s.until("You are in")
	return s
}

// until waits for some part of the screen to hold text.
func (s *phoneSocket) until(text string) {
	s.hall.Helper()
	s.await(text, func() bool {
		screen, _ := json.Marshal(s.parts)
		return strings.Contains(string(screen), text)
	})
}

func (s *phoneSocket) game() string {
	s.hall.Helper()
	var table struct{ Game string }
	s.await("a game", func() bool { return json.Unmarshal(s.parts["table"], &table) == nil && table.Game != "" })
	return table.Game
}

// ask returns a request's refusal, or "".
func (s *phoneSocket) ask(m phoneMessage) string {
	s.hall.Helper()
	s.notices = nil
	s.send(m)
	s.await("an answer", func() bool { return s.heard.Answered == s.sent })
	return strings.Join(s.notices, " ")
}

func (s *phoneSocket) wantEnded(words string) {
	s.hall.Helper()
	if s.await("the end", func() bool { return s.heard.Ended != "" }); !strings.Contains(s.heard.Ended, words) {
		s.hall.Errorf("ended with %q, want %q", s.heard.Ended, words)
	}
}

// playAgainst starts a game in which s has White.
func (s *phoneSocket) playAgainst(black *phoneSocket, name string) (game string) {
	s.hall.Helper()
	s.until(`"name":"` + name + `"`)
	var lobby struct{ Peers []struct{ Key, Name string } }
	s.hall.must(json.Unmarshal(s.parts["lobby"], &lobby))
	for _, peer := range lobby.Peers {
		if peer.Name == name {
			s.send(phoneMessage{"do": "challenge", "peer": peer.Key, "time": "15+10", "color": "white"})
		}
	}
	black.accept()
	return s.game()
}

func (s *phoneSocket) accept() {
	s.hall.Helper()
	s.until("challenges you")
	var question struct {
		Buttons [2]struct{ Request phoneMessage }
	}
	s.hall.must(json.Unmarshal(s.parts["question"], &question))
	s.send(question.Buttons[1].Request)
	s.game()
}

func TestPhoneSocketChecksItsOrigin(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	for _, origin := range []string{"http://elsewhere.example", "http://127.0.0.1:1", "null"} {
		if _, status := hall.dialSocket(origin); status != http.StatusForbidden {
			t.Errorf("a socket from %s got %d", origin, status)
		}
	}
}

func TestPhoneIsRefusedASeat(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t, "--invite", "sesame", "--max-guests", "1")
	hall.socket().greet(phoneMessage{"name": "ann"}).wantEnded("invite code")
	hall.socket().greet(phoneMessage{"name": "ann", "invite": "open"}).wantEnded("invite code")
	ann := hall.socket().greet(phoneMessage{"name": " ann ", "invite": "sesame"})
	ann.until(`"me":"guest~ann"`)
	hall.socket().greet(phoneMessage{"name": "bo", "invite": "sesame"}).wantEnded("full")

	var lobby struct{ Games string }
	hall.must(json.Unmarshal(ann.parts["lobby"], &lobby))
	for _, token := range []string{ann.heard.Token[1:], "guest~ann", strings.Split(lobby.Games, "/")[2]} {
		thief := hall.socket().greet(phoneMessage{"token": token})
		if thief.wantEnded("no seat"); !thief.heard.Forget {
			t.Error("the phone was not told to forget its token")
		}
	}
	hall.socket().greet(phoneMessage{"token": ann.heard.Token}).until(`"me":"guest~ann"`)
	ann.wantEnded("another window")

	ann = hall.socket().greet(phoneMessage{"token": ann.heard.Token})
	hall.output("arbiter", "revoke", "guest~ann")
	ann.wantEnded("removed you")
	hall.socket().greet(phoneMessage{"token": ann.heard.Token}).wantEnded("removed you")
}

func TestPhoneGetsChessAndNothingElse(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	bait, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
	hall.must(err)
	defer bait.Close()
	address := bait.LocalAddr().String()
	ann, bo := hall.socket().greet(phoneMessage{"name": "ann"}), hall.socket().greet(phoneMessage{"name": "bo"})
	want := func(s *phoneSocket, refusal string, m phoneMessage) {
		t.Helper()
		if got := s.ask(m); !strings.Contains(got, refusal) || (got == "") != (refusal == "") {
			t.Errorf("%v got %q, want %q", m, got, refusal)
		}
	}
	for _, peer := range []string{address, "ws://" + address, ""} {
		want(ann, "not in the lobby", phoneMessage{"do": "challenge", "peer": peer, "time": "5+0", "color": "white"})
	}
	for _, do := range []string{"watch", "line", "name", "quit", ""} {
		want(ann, "can't ask for that", phoneMessage{"do": do, "peer": address, "text": "/quit"})
	}
	want(ann, "is over", phoneMessage{"do": "reopen", "addr": address})
	want(ann, "levels go from", phoneMessage{"do": "bot", "level": 200, "time": "5+0", "color": "white"})
	want(ann, "time controls", phoneMessage{"do": "bot", "level": 1, "time": "180+180", "color": "white"})
	want(ann, "not a color", phoneMessage{"do": "bot", "level": 1, "time": "5+0", "color": "red"})

	want(ann, "", phoneMessage{"do": "public"})
	want(bo, "", phoneMessage{"do": "public"})
	game := ann.playAgainst(bo, "guest~bo")
	want(ann, "no longer on the board", phoneMessage{"do": "resign"})
	want(ann, "no such move", phoneMessage{"do": "move", "game": game, "move": "e2e5"})
	want(bo, "no such move", phoneMessage{"do": "move", "game": game, "move": "e2e4"})
	want(ann, "", phoneMessage{"do": "say", "text": "/resign"})
	bo.until(`"text":"/resign"`)
	want(ann, "", phoneMessage{"do": "move", "game": game, "move": "e2e4"})
	bo.until(`"e7":{"e5":"e7e5","e6":"e7e6"}`)
	want(ann, "position had changed", phoneMessage{"do": "move", "game": game, "move": "d2d4"})
	// Premoves that were made before e4 came: one that is now illegal, and one that is not.
	want(bo, "", phoneMessage{"do": "move", "game": game, "move": "d8h4"})
	want(bo, "", phoneMessage{"do": "move", "game": game, "move": "c7c5"})
	ann.until("Sicilian")
	hall.eventually("the hall's page has the game", func() bool { return strings.Contains(string(hall.fetch(hall.process.Page+"state.json")), game) })

	hall.must(bait.SetReadDeadline(time.Now().Add(100 * time.Millisecond)))
	if _, from, err := bait.ReadFrom(make([]byte, 1)); err == nil {
		t.Errorf("%s dialed the address that a guest gave", from)
	}
}

func TestPhoneThatMisbehavesLosesOnlyItsConnection(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	ann, bo := hall.socket().greet(phoneMessage{"name": "ann"}), hall.socket().greet(phoneMessage{"name": "bo"})
	game := ann.playAgainst(bo, "guest~bo")
	for words, messages := range map[string][]string{
		"too long":       {`{"do":"say","text":"` + strings.Repeat("a", 100<<10) + `"}`},
		"could not read": {`{"do":7}`},
		"more input":     strings.Fields(strings.Repeat("{} ", 5000)),
	} {
		for _, message := range messages {
			if bo.conn.Write(t.Context(), websocket.MessageText, []byte(message)) != nil {
				break
			}
		}
		bo.wantEnded(words)
		if bo = hall.socket().greet(phoneMessage{"token": bo.heard.Token}); bo.game() != game {
			t.Fatalf("after %q the game is another", words)
		}
	}
	if refusal := ann.ask(phoneMessage{"do": "move", "game": game, "move": "e2e4"}); refusal != "" {
		t.Error(refusal)
	}
	bo.until("Your move")
}
