package lines

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// Event is one line of output. It encodes as the JSON that docs/commands.md lists.
type Event interface {
	// Spoken is the event as a sentence, or "" if it is not worth saying.
	Spoken() string
}

// base names an event and holds its sentence.
type base struct {
	Event  string `json:"event"`
	spoken string
}

func (b base) Spoken() string { return b.spoken }

func event(name, format string, args ...any) base { return base{name, fmt.Sprintf(format, args...)} }

type listeningEvent struct {
	base
	Addr        string `json:"addr"`
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
	WebSocket   string `json:"ws,omitempty"`
}

type challengeEvent struct {
	base
	Opponent    string        `json:"opponent"`
	Fingerprint string        `json:"fingerprint"`
	Key         string        `json:"key"` // new, known or changed
	Time        string        `json:"time"`
	Color       string        `json:"color"` // the challenger's
	Mode        string        `json:"mode"`
	Rated       bool          `json:"rated"`
	RoundTrip   clocks.Millis `json:"round_trip_ms"`
	Differences []string      `json:"differences"`
	Rematch     bool          `json:"rematch"`
}

type startEvent struct {
	base
	Game     string   `json:"game_id"`
	Color    string   `json:"color"`
	Opponent string   `json:"opponent"`
	Moves    []string `json:"moves"`
	White    string   `json:"white"`
	Black    string   `json:"black"`
	Time     string   `json:"time"`
}

type moveEvent struct {
	base
	Ply   int           `json:"ply"`
	UCI   string        `json:"uci"`
	SAN   string        `json:"san"`
	White clocks.Millis `json:"white_ms"`
	Black clocks.Millis `json:"black_ms"`
}

type takebackEvent struct {
	base
	Ply int `json:"ply"` // the plies left on the board
}

type offerEvent struct {
	base
	Kind string `json:"kind"`
	By   string `json:"by"`
}

type linkEvent struct {
	base
	Up bool `json:"up"`
}

type chatEvent struct {
	base
	From string `json:"from"`
	Text string `json:"text"`
}

type faultEvent struct {
	base
	Code    view.FaultCode    `json:"code"`
	Action  view.FaultAction  `json:"action"`
	Peer    string            `json:"peer"`
	Addr    string            `json:"addr"`
	Message string            `json:"message"`
	Seq     protocol.Seq      `json:"seq,omitempty"`
	Body    protocol.HexBytes `json:"body,omitempty"`
	Header  protocol.HexBytes `json:"header,omitempty"`
	Skipped int               `json:"skipped_before,omitempty"`
}

func faultEventOf(f view.Fault, s *view.Snapshot) Event {
	e := faultEvent{base{Event: "peer_fault"}, f.Code, f.Action, f.Peer, f.Addr, f.Sentence(), f.Seq, f.Body, f.Header, f.Skipped}
	if f.WorthTelling(s) {
		e.spoken = e.Message
	}
	return e
}

type messageEvent struct {
	base
	Message string `json:"message"`
}

func message(name, text string) Event { return messageEvent{base{name, text}, text} }

// Failure is the event for an error.
func Failure(err error) Event {
	return message("error", protocol.Printable(strings.ReplaceAll(err.Error(), "\n", ". "), maxLineBytes))
}

type endEvent struct {
	base
	Game        string `json:"game_id"`
	State       string `json:"state"`
	Result      string `json:"result"`
	Termination string `json:"termination"`
	Closed      bool   `json:"closed"`
	Message     string `json:"message"`
}

func sentences(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
