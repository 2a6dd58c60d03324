package term_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

// ruler marks its last column, and panics at a key.
type ruler struct{}

func (ruler) Init() tea.Cmd { return nil }

func (ruler) Update(msg tea.Msg) tea.Cmd {
	if _, pressed := msg.(tea.KeyPressMsg); pressed {
		panic("on purpose")
	}
	return nil
}

func (ruler) Draw(f *term.Frame) {
	f.Begin(theme.NewLook(theme.Builtin()[0], theme.ArtPieces, theme.Terminal{})).TextRight(0, "|", canvas.Style{})
}

// The bubble fails the test if a goroutine is left.
func TestATerminalNeedsNoFilesAndAPanicReachesOnlyTheCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, keyboard := io.Pipe()
		var screen bytes.Buffer
		sizes, changed := make(chan term.Size, 1), make(chan struct{})
		size := term.Size{Columns: 30, Rows: 5}
		terminal := term.Terminal{Input: input, Output: &screen, Changed: changed, Size: func() term.Size {
			select {
			case size = <-sizes:
			default:
			}
			return size
		}}
		var cause any
		go func() {
			defer func() { cause = recover() }()
			_ = term.Run(t.Context(), terminal, ruler{})
		}()
		synctest.Wait()
		sizes <- term.Size{Columns: 40, Rows: 5}
		changed <- struct{}{}
		synctest.Wait()
		_, _ = io.WriteString(keyboard, "x")
		synctest.Wait()
		keyboard.Close()
		synctest.Wait()
		if sent := screen.String(); cause != "on purpose" || !strings.Contains(sent, "30H|") || !strings.Contains(sent, "40H|") || !strings.HasSuffix(sent, term.LeaveScreen) {
			t.Errorf("recovered %v after %q", cause, sent)
		}
	})
}
