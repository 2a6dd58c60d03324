package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"syscall"

	xterm "github.com/charmbracelet/x/term"

	"pawnterm/ui/term"
)

// No Go code runs after a panic on a goroutine that has no defer for it, or after
// a fatal error of the runtime. So a second process, the guard, waits for the
// runtime's crash report. At its first byte it restores the terminal, and then
// prints the report where it can be read.

// guardVariable makes this program a guard. It holds the line settings to restore.
const guardVariable = "PAWNTERM_TERMINAL_GUARD"

func startGuard() (dismiss func(), err error) {
	found, stateErr := xterm.GetState(os.Stdin.Fd())
	settings, jsonErr := json.Marshal(found)
	program, pathErr := os.Executable()
	if err := errors.Join(stateErr, jsonErr, pathErr); err != nil {
		return nil, err
	}
	reader, writer, err := crashChannel()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	defer writer.Close() // the runtime keeps a copy
	guard := exec.Command(program)
	guard.Env = []string{guardVariable + "=" + string(settings)}
	guard.Stdin, guard.Stdout, guard.Stderr = reader, os.Stdout, os.Stdin
	release, err := holdStderr(guard)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(guard.Start(), debug.SetCrashOutput(writer, debug.CrashOptions{})); err != nil {
		release()
		return nil, err
	}
	return func() {
		release()
		_ = guard.Process.Kill()
		_ = guard.Wait()
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
	}, nil
}

// GuardIfAsked does not return if this process was started as a guard. Its
// stdin is then the crash report, and its stderr the terminal's keyboard.
func GuardIfAsked() {
	var found xterm.State
	if json.Unmarshal([]byte(os.Getenv(guardVariable)), &found) != nil {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	// A process that was killed sends nothing, and its shell may be using the terminal by now.
	first := make([]byte, 1)
	if n, _ := os.Stdin.Read(first); n > 0 {
		_ = xterm.Restore(os.Stderr.Fd(), &found)
		_, _ = os.Stdout.WriteString(term.LeaveScreen)
		_, _ = io.Copy(os.Stdout, wholeReport(io.MultiReader(bytes.NewReader(first), os.Stdin)))
	}
	os.Exit(0)
}
