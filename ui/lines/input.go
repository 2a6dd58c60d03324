package lines

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawnterm/internal/view"
	"pawnterm/protocol"
)

const maxLineBytes = 4096

// readLines cuts a line that is too long just past the limit, and skips its rest.
func readLines(input io.Reader, lines chan<- string, done <-chan struct{}) {
	reader := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), maxLineBytes+len("\r\n"))
	for {
		start, err := reader.ReadSlice('\n')
		line := strings.TrimSuffix(strings.TrimSuffix(string(start), "\n"), "\r")
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		select {
		case lines <- line:
		case <-done:
			return
		}
		if err != nil {
			return
		}
	}
}

func (s *Session) fail(err error) { s.narrator.emit(Failure(err)) }

func (s *Session) say(event, text string) { s.narrator.emit(message(event, text)) }

// handle lets what came before the line go first.
func (s *Session) handle(raw string) {
	s.catchUp()
	s.playWaiting()
	switch line := view.CleanLine(raw); {
	case len(raw) > maxLineBytes:
		s.fail(fmt.Errorf("a line holds at most %d bytes", maxLineBytes))
	case line == "":
	case strings.HasPrefix(line, "/"):
		s.command(strings.ToLower(strings.Fields(line)[0]), line)
	default:
		s.move(line)
	}
}

// submit tells the line's effects before it returns.
func (s *Session) submit(line string) error {
	t := s.table()
	if t != nil && t.Spectating {
		return errors.New("you are only watching this game")
	}
	err := <-s.node.Submit(view.Line{Text: line})
	s.catchUp()
	return err
}

func (s *Session) command(word, line string) {
	switch {
	case word == "/help":
		s.say("answer", spokenHelp())
	case word == "/board":
		s.answer(spokenPosition)
	case word == "/moves":
		s.answer(spokenMoves)
	case word == "/clock":
		s.answer(func(t *view.Table) string { return spokenClocks(t, s.node.Now()) })
	case word == "/cancel" && len(s.waiting) == 0:
		s.fail(errors.New("no move is waiting"))
	case word == "/cancel":
		s.dropWaiting()
	case !slices.ContainsFunc(view.LineCommands(), func(c view.LineCommand) bool { return c.Name == word }):
		s.fail(fmt.Errorf("%s is not a command; /help lists them", protocol.Printable(word, view.NameCells)))
	default:
		before := s.narrator.last
		if err := s.submit(line); err != nil {
			s.fail(err)
		} else if done := receipt(word, before, s.narrator.last); done != "" {
			s.say("answer", done)
		}
	}
}

func (s *Session) answer(about func(*view.Table) string) {
	if t := s.table(); t != nil {
		s.say("answer", about(t))
	} else {
		s.fail(errors.New("no game is in progress"))
	}
}

// receipt confirms a command whose effect no other event tells.
func receipt(word string, before, after *view.Snapshot) string {
	switch {
	case word == "/say" && after.Table != nil && !after.Table.Link.Responsive && !after.Table.Done:
		return "The link is down, so the line may not arrive."
	case word == "/say":
		return "Sent."
	case word == "/mute" && after.Table != nil && after.Table.Muted:
		return "The opponent's chat is off."
	case word == "/mute" && after.Table != nil:
		return "The opponent's chat is on."
	case word == "/decline" && len(before.Incoming) > 0:
		return "Declined."
	}
	return ""
}
