//go:build unix

package console

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"

	"pawnterm/ui/term"
)

// EnableEscapes reports whether escape codes may be written, which here they always may.
func EnableEscapes(*os.File) bool { return true }

// RunInBackground lets `play --engine … &` see the end of its input, where the
// shell would stop it for reading the terminal.
func RunInBackground() { signal.Ignore(syscall.SIGTTIN) }

func followSignals(ctx context.Context, terminal *term.Terminal) {
	signals, changed := make(chan os.Signal, 1), make(chan struct{}, 1)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT)
	terminal.Changed, terminal.Suspend = changed, stopJob
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-signals:
			case <-ctx.Done():
				return
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
}

// stopJob returns when the shell continues the job. With no shell to do so the
// kernel drops the signal, where Bubble Tea's own suspend would wait for ever.
func stopJob() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(250 * time.Millisecond):
	}
}

// crashChannel holds much less than a crash report. The dying process therefore
// waits for the guard, and its shell gets a terminal that is already restored.
func crashChannel() (reader, writer *os.File, err error) {
	const bufferBytes = 64
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	_ = unix.SetsockoptInt(ends[0], unix.SOL_SOCKET, unix.SO_RCVBUF, bufferBytes)
	_ = unix.SetsockoptInt(ends[1], unix.SOL_SOCKET, unix.SO_SNDBUF, bufferBytes)
	return os.NewFile(uintptr(ends[0]), "crash"), os.NewFile(uintptr(ends[1]), "crash"), nil
}

// holdStderr sends the guard what would be written on the terminal, and lost with
// the screen. The crash channel alone lacks the first line of a fatal error.
func holdStderr(guard *exec.Cmd) (release func(), err error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	saved, err := unix.FcntlInt(os.Stderr.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	if guard.ExtraFiles = []*os.File{reader}; xterm.IsTerminal(os.Stderr.Fd()) {
		_ = unix.Dup2(int(writer.Fd()), unix.Stderr)
		_ = unix.SetNonblock(unix.Stderr, true) // nobody reads it before a crash
	}
	return func() { _, _, _ = unix.Dup2(saved, unix.Stderr), unix.Close(saved), reader.Close() }, nil
}

// wholeReport is what holdStderr has held, and lets the dying process write the rest.
func wholeReport(crash io.Reader) io.Reader {
	go func() { _, _ = io.Copy(io.Discard, crash) }()
	return os.NewFile(3, "stderr")
}
