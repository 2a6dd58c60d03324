package lines

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// sitting is a Session, stepped by the test, whose node plays White against another.
type sitting struct {
	*Session
	t        *testing.T
	opponent *node.Runner
	events   []Event
}

func runNode(t *testing.T, runner *node.Runner, name string, network node.Network) {
	key := gametest.Key(name)
	cfg := node.Config{Key: key, Cert: protocol.SelfIssue(key, name, protocol.UnixSecondsOf(time.Now())), Random: rand.Reader, SlowLink: 1000, AutoAccept: true}
	go runner.Run(t.Context(), cfg, &node.MemoryStore{}, network)
	t.Cleanup(func() { <-runner.Done() })
}

func sitDown(t *testing.T) *sitting {
	s, ours := &sitting{t: t, opponent: node.NewRunner()}, node.NewRunner()
	s.Session = New(ours, func(e Event) { s.events = append(s.events, e) }, false)
	runNode(t, s.opponent, "bo", node.Network{})
	runNode(t, ours, "ada", node.Network{Dial: func(context.Context, string, *keys.Public) (net.Link, error) {
		link, _ := net.Pair(gametest.Key("ada").Public(), gametest.Key("bo").Public(), ours, s.opponent)
		return link, nil
	}})
	terms := protocol.Terms{Time: protocol.TimeControl{Initial: 300_000}, Mode: protocol.Offline, Color: protocol.ColorWhite}
	terms.Profile = protocol.WhitePawn(terms.Time, false, terms.Mode)
	if err := <-ours.Submit(view.ChallengePeer{Peer: "bo", Terms: terms}); err != nil {
		t.Fatal(err)
	}
	s.want(`"event":"link"`)
	return s
}

// told is an event as a script reads it, and then as a person hears it.
func told(e Event) string {
	line, _ := json.Marshal(e)
	return string(line) + " " + e.Spoken()
}

// want waits for an event with those words, and forgets all up to it.
func (s *sitting) want(words string) {
	s.t.Helper()
	for timeout := time.After(30 * time.Second); ; {
		s.catchUp()
		s.playWaiting()
		if i := slices.IndexFunc(s.events, func(e Event) bool { return strings.Contains(told(e), words) }); i >= 0 {
			s.events = s.events[i+1:]
			return
		}
		select {
		case <-s.news:
		case <-timeout:
			s.t.Fatalf("no event has %q: %v", words, s.events)
		}
	}
}

func (s *sitting) input(text string) {
	lines := make(chan string)
	go func() {
		defer close(lines)
		readLines(strings.NewReader(text), lines, nil)
	}()
	for line := range lines {
		s.handle(line)
	}
}

// reply types a line at the opponent's, once it has that many plies.
func (s *sitting) reply(plies int, line string) {
	s.t.Helper()
	for snapshot := range s.opponent.Latest(s.t.Context()) {
		if t := snapshot.Table; t != nil && t.State.Position.Ply() == plies && (line != "/accept" || t.State.TakebackOffer.Stands) {
			break
		}
	}
	if err := <-s.opponent.Submit(view.Line{Text: line}); err != nil {
		s.t.Fatal(err)
	}
}
