//go:build unix

package e2e

import (
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// What would clear the screen, retitle the window, fill the clipboard, turn
// text around, or push the board aside, if it reached the terminal.
var tuiControls = []string{"\x1b[5J", "\x1b]0;owned\a", "\x1b]52;c;aGk=\a", "\u009b5J", "\u202e", "\u2066", "\u200d", "\x0e"}

// tuiStranger is a device that sends any text, which pawnterm itself would not.
type tuiStranger struct{ frames chan protocol.Frame }

func (tuiStranger) Opened(net.Link) {}

func (tuiStranger) Closed(net.Link, error) {}

func (s tuiStranger) Received(_ net.Link, data []byte, _ bool) {
	if frame, err := protocol.ParseFrame(data); err == nil && frame.Type() == protocol.TypeAccept {
		s.frames <- frame
	}
}

func TestTUIOtherPeoplesTextStaysText(t *testing.T) {
	t.Parallel()
	s := tuiNewUser(t, "ada").open(ptytest.Options{Width: 100, Height: 40})
	addr, err := s.Address()
	tuiMust(t, err)

	key, stranger := gametest.Key("eve"), tuiStranger{make(chan protocol.Frame, 1)}
	endpoint, err := net.Listen(net.Config{Key: key, Addr: "127.0.0.1:0"}, stranger)
	tuiMust(t, err)
	defer endpoint.Close()
	link, err := endpoint.DialAny(t.Context(), []string{addr}, nil)
	tuiMust(t, err)
	send := func(frame protocol.Frame) { link.Send(protocol.EncodeFrame(frame)) }

	cert := protocol.SelfIssue(key, "eve\r\n\u202e\x1b[5J\x1b]0;owned\a王王王王", protocol.UnixSecondsOf(time.Now()))
	terms := gametest.New(gametest.Config{}).Genesis().Terms
	terms.Color = protocol.ColorBlack
	challenge := protocol.NewChallenge(key, cert, terms, protocol.Nonce{1})
	send(protocol.HelloFrame{Version: protocol.Version, Cert: cert})
	send(protocol.ChallengeFrame{Bytes: challenge.Bytes})
	s.WaitFor("eve", "Fingerprint")
	s.Type("y")

	var accept *protocol.Accept
	select {
	case frame := <-stranger.frames:
		accept, err = protocol.ParseAccept(frame.(protocol.AcceptFrame).Bytes, challenge)
		tuiMust(t, err)
	case <-time.After(ptytest.Patience):
		t.Fatal("the challenge was not accepted")
	}
	genesis := protocol.NewGenesis(key, challenge, accept, protocol.Nonce{1})
	send(protocol.StartFrame{Bytes: genesis.Start})
	send(protocol.HaveFrame{Game: genesis.ID, Side: protocol.Black})
	var before ptytest.Board
	s.Wait("the board", func(screen ptytest.Screen) (found bool) {
		before, found = screen.Board()
		return found
	})

	send(protocol.ChatFrame{Text: strings.Join(tuiControls, "x") + "\r\n\n\t\b"})
	send(protocol.ChatFrame{Text: strings.Repeat("王﷽", 20) + "a" + strings.Repeat("\u0301", 100) + "👩‍👩‍👧"})
	send(protocol.ChatFrame{Text: "the end"})
	s.WaitFor("the end")
	s.Wait("an unharmed board", before.ShowsPosition(board.Start()))
	s.Look(func(screen ptytest.Screen) {
		if after, _ := screen.Board(); after != before || !strings.HasSuffix(screen.Title(), "pawnterm") {
			t.Errorf("under the title %q, the screen is\n%s", screen.Title(), screen.Text())
		}
		for _, control := range tuiControls {
			if strings.Contains(screen.Output(), control) {
				t.Errorf("%q reached the terminal", control)
			}
		}
	})
}
