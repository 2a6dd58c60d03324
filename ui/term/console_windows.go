package term

import (
	"os"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/windows"
)

const canSuspend = false

// makeRaw also turns escape codes on for the output. Bubble Tea's reader does so for the input.
func makeRaw() (restore func(), err error) {
	output := windows.Handle(os.Stdout.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(output, &mode); err != nil {
		return nil, err
	}
	found, err := xterm.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return nil, err
	}
	restore = func() {
		_ = xterm.Restore(os.Stdin.Fd(), found)
		_ = windows.SetConsoleMode(output, mode)
	}
	const escapes = windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING | windows.DISABLE_NEWLINE_AUTO_RETURN
	if err := windows.SetConsoleMode(output, mode|escapes); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}

// notifyChanges never delivers: Windows reports a new size as input.
func notifyChanges() chan os.Signal { return make(chan os.Signal) }

func changeMsg(os.Signal) tea.Msg { return resizedMsg{} }

func stopJob() {}
