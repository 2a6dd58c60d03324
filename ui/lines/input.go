package lines

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawnterm/internal/view"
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
		if answer, err := s.command(line); err != nil {
			s.fail(err)
		} else if answer != "" {
			s.say("answer", answer)
		}
	default:
		s.move(line)
	}
}

// submit tells the command's effects before it returns.
func (s *Session) submit(command view.Command) error {
	t := s.table()
	if t != nil && t.Spectating {
		return errors.New("you are only watching this game")
	}
	err := <-s.node.Submit(command)
	s.catchUp()
	return err
}

func (s *Session) command(line string) (answer string, err error) {
	command, err := view.ParseSlash(line, view.Lines, s.narrator.last)
	if err != nil {
		return "", err
	}
	switch command.(type) {
	case view.Local, view.TellBoard:
		return s.answer(command)
	}
	challenged := len(s.narrator.last.Incoming) > 0
	if err := s.submit(command); err != nil {
		return "", err
	}
	return receipt(command, challenged, s.table()), nil
}

func (s *Session) answer(command view.Command) (string, error) {
	switch t := s.table(); {
	case command == view.Help:
		return spokenHelp(), nil
	case command == view.DropTypedAhead && len(s.waiting) == 0:
		return "", errors.New("no move is waiting")
	case command == view.DropTypedAhead:
		s.dropWaiting()
		return "", nil
	case t == nil:
		return "", errors.New("no game is in progress")
	case command == view.TellClocks:
		return spokenClocks(t, s.node.Now()), nil
	case command == view.TellMoves:
		return spokenMoves(t), nil
	case command == view.TellLastMove:
		return spokenLastMove(t), nil
	default:
		asked, _ := command.(view.TellBoard)
		return spokenPosition(t, asked.Piece)
	}
}

// receipt confirms a command whose effect no other event tells.
func receipt(command view.Command, challenged bool, t *view.Table) string {
	switch c := command.(type) {
	case view.Say:
		if t != nil && !t.Link.Responsive && !t.Done {
			return "The link is down, so the line may not arrive."
		}
		return "Sent."
	case view.Mute:
		if c.On {
			return "The opponent's chat is off."
		}
		return "The opponent's chat is on."
	case view.DeclineChallenge:
		if challenged {
			return "Declined."
		}
	}
	return ""
}
