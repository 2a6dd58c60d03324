//go:build unix

package ptytest

import (
	"regexp"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Match follows a game between two terminals.
type Match struct {
	Terminals [2]*Terminal // by side
	Boards    [2]Board
	Position  *board.Position
}

var address = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+:\d+`)

// Address waits for a lobby to show where it listens.
func (t *Terminal) Address() (addr string, err error) {
	_, err = t.Await("an address", func(s Screen) bool {
		addr = address.FindString(s.Text())
		return addr != "" && !s.MidFrame()
	})
	return addr, err
}

// NewMatch waits for both players to see the start of a game.
func NewMatch(white, black *Terminal) (*Match, error) {
	m := &Match{Terminals: [2]*Terminal{protocol.White: white, protocol.Black: black}, Position: board.Start()}
	return m, m.FindBoards()
}

// FindBoards waits until each player sees the position from their own side.
func (m *Match) FindBoards() error {
	for side, terminal := range m.Terminals {
		_, err := terminal.Await("the board", func(s Screen) bool {
			b, found := s.Board()
			m.Boards[side] = b
			return found && b.WhiteBelow() == (protocol.Side(side) == protocol.White) && b.ShowsPosition(m.Position)(s)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Mover is the terminal of the side on turn.
func (m *Match) Mover() *Terminal { return m.Terminals[m.Position.Turn()] }

// Play types a move, and waits for both screens to show it.
func (m *Match) Play(text string) error {
	m.Mover().Type(text + Enter)
	return m.Expect(text)
}

// Expect waits for both screens to show the position after these moves.
func (m *Match) Expect(moves ...string) error {
	for _, text := range moves {
		move, err := m.Position.Parse(text)
		if err != nil {
			return err
		}
		m.Position, _ = m.Position.After(move)
	}
	for side, terminal := range m.Terminals {
		if _, err := terminal.Await("the position "+m.Position.FEN(), m.Boards[side].ShowsPosition(m.Position)); err != nil {
			return err
		}
	}
	return nil
}
