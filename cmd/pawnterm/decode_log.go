package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// maxLogLine holds the largest frame in hex several times over.
const maxLogLine = 64 << 10

// isLog tells a file of --log from a report, which is JSON too.
func isLog(input *bufio.Reader) bool {
	start, _ := input.Peek(maxLogLine) // a shorter input gives what there is
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) && bytes.Contains(start, []byte(`"direction"`))
}

// A turn is one line of a conversation.
type turn struct {
	Line      int           `json:"line"`
	Time      string        `json:"time"`
	Direction string        `json:"direction"`
	Link      player.LinkID `json:"link"`
	Type      string        `json:"type"`
	Summary   string        `json:"summary"`
	Valid     bool          `json:"valid"`

	routine bool // shown only with --all
}

// showConversation reads on past a damaged line, which a run that was killed can leave in the middle of a log.
func (a *app) showConversation(input io.Reader, name string, all bool) error {
	// The styles are reduced before the buffer, which would cut escape codes and characters in two.
	out, buffer := styled(a.stdout), bufio.NewWriter(a.stdout)
	out.Forward = buffer
	conversation := view.NewConversation()
	var damage error
	var hidden, wrong, number int
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxLogLine)
	for lines.Scan() {
		if number++; len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		t, err := readTurn(lines.Bytes(), conversation)
		if t.Line = number; err != nil {
			if damage == nil {
				damage = fmt.Errorf("%s, line %d, is no line of a log: %w", name, number, err)
			}
			continue
		}
		if !t.Valid {
			wrong++
		}
		switch {
		case t.routine && t.Valid && !all:
			hidden++
		case a.json:
			_ = writeJSONLine(out, t) // Flush reports it
		default:
			writeTurn(out, t)
		}
	}
	if hidden > 0 && !a.json {
		fmt.Fprintln(out, faint.Render(fmt.Sprintf("Left out: %d of PING, PONG, HEARTBEAT, ECHO, ECHO_REPLY and datagrams. --all shows them.", hidden)))
	}
	if err := lines.Err(); err != nil {
		damage = fmt.Errorf("%s, line %d: %w (a line holds at most %d KiB)", name, number+1, err, maxLogLine>>10)
	}
	switch err := buffer.Flush(); {
	case err != nil:
		return err
	case damage != nil:
		return badInput(damage)
	case wrong > 0:
		return fmt.Errorf("bad frames and faults in the log: %d", wrong)
	}
	return nil
}

func readTurn(line []byte, conversation *view.Conversation) (turn, error) {
	var logged loggedFrame
	if err := json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &logged); err != nil {
		return turn{}, err
	}
	at, err := time.Parse(time.RFC3339Nano, logged.Time)
	if err != nil {
		return turn{}, errors.New("its time is not RFC 3339")
	}
	t := turn{Time: at.UTC().Format("2006-01-02T15:04:05.000Z"), Direction: logged.Direction, Link: logged.Link}
	switch logged.Direction {
	case "note":
		rebuilt := view.Mistake{Body: logged.Body, Header: logged.Header}.Rebuilt()
		t.Type = protocol.Printable(logged.Type, view.NameCells)
		t.Summary = protocol.Printable(strings.TrimSpace(logged.Message+" "+rebuilt), protocol.MaxFrame)
	case "in", "out":
		frame, err := protocol.ParseHex(logged.Hex)
		if err != nil || len(frame) == 0 {
			return turn{}, errors.New("its hex is no frame's bytes")
		}
		said := conversation.Hear(uint32(logged.Link), frame, logged.Ordered)
		t.Type, t.Summary, t.Valid, t.routine = protocol.FrameType(frame[0]).String(), said.Summary, said.Valid, said.Routine
	default:
		return turn{}, errors.New("its direction is not in, out or note")
	}
	if logged.Dropped > 0 {
		t.Summary, t.routine = fmt.Sprintf("%s (the log lacks %d lines before this)", t.Summary, logged.Dropped), false
	}
	return t, nil
}

func writeTurn(w io.Writer, t turn) {
	style := lipgloss.NewStyle().Bold(t.Direction == "in")
	if !t.Valid {
		style = broken
	}
	_, clock, _ := strings.Cut(strings.TrimSuffix(t.Time, "Z"), "T")
	arrow := map[string]string{"in": "<-", "out": "->", "note": "!!"}[t.Direction]
	fmt.Fprintln(w, faint.Render(fmt.Sprintf("%s #%d", clock, t.Link)), style.Render(strings.TrimSpace(fmt.Sprintf("%s %-10s %s", arrow, t.Type, t.Summary))))
}
