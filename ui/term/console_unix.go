//go:build unix

package term

import (
	"os"
	ossignal "os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	xterm "github.com/charmbracelet/x/term"
)

const canSuspend = true

func makeRaw() (restore func(), err error) {
	found, err := xterm.MakeRaw(os.Stdin.Fd())
	return func() { _ = xterm.Restore(os.Stdin.Fd(), found) }, err
}

func notifyChanges() chan os.Signal {
	changes := make(chan os.Signal, 8)
	ossignal.Notify(changes, syscall.SIGWINCH, syscall.SIGCONT)
	return changes
}

func changeMsg(change os.Signal) tea.Msg {
	if change == syscall.SIGCONT {
		return resumedMsg{}
	}
	return resizedMsg{}
}

// stopJob returns when the shell continues the job. With no shell to do so the
// kernel drops the signal, where Bubble Tea's own suspend would wait for ever.
func stopJob() {
	continued := make(chan os.Signal, 1)
	ossignal.Notify(continued, syscall.SIGCONT)
	defer ossignal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(250 * time.Millisecond):
	}
}
