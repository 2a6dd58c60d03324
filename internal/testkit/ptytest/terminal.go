//go:build unix

// Package ptytest runs a command on a real pseudo-terminal and shows its screen
// through an emulator. Tests use Run; tools use Start.
package ptytest

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	xterm "github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Patience bounds every wait. It is long because a test machine may be busy.
const Patience = 40 * time.Second

// Options describe the terminal. The zero value is 80x24, black, in true colour.
type Options struct {
	Width, Height int
	Background    color.Color
	Graphics      Graphics // "" is text only
	Silent        bool     // answers no question
	Env           []string // added last, as in "COLORTERM=" or "NO_COLOR=1"
}

// Terminal is a running command and its screen.
type Terminal struct {
	Cmd     *exec.Cmd
	Started time.Time
	Env     []string // what describes the terminal to a program

	master, slave *os.File
	found         *xterm.State
	exited        chan struct{}
	arrived       chan struct{}

	mu       sync.Mutex
	flow     *sync.Cond
	stalled  bool
	held     bool
	queue    []chunk
	shownAt  time.Time // when the last chunk that the emulator has seen was read
	output   []byte
	emulator *vt.Emulator
	pictures *pictures // nil without Graphics
	title    string
	bells    int
	modes    map[ansi.Mode]bool
}

// chunk is the result of one read.
type chunk struct {
	data []byte
	at   time.Time
}

// Open is a terminal with no command, for a screen that runs in this process. The caller must Close it.
func Open(options Options) (*Terminal, error) {
	t := &Terminal{exited: make(chan struct{}), arrived: make(chan struct{}, 1), modes: map[ansi.Mode]bool{}}
	t.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor", "LC_ALL=C.UTF-8", "WT_SESSION="}, options.Env...)
	t.flow = sync.NewCond(&t.mu)
	if err := t.open(); err != nil {
		return nil, err
	}
	t.emulate(options)
	t.Resize(cmp.Or(options.Width, 80), cmp.Or(options.Height, 24))
	go t.read()
	return t, nil
}

// File is the program's end of the terminal.
func (t *Terminal) File() *os.File { return t.slave }

// Start makes cmd the leader of a new session on a new terminal. The streams
// that cmd already has stay. The caller must Close the terminal.
func Start(cmd *exec.Cmd, options Options) (*Terminal, error) {
	t, err := Open(options)
	if err != nil {
		return nil, err
	}
	t.Cmd, cmd.Env = cmd, append(slices.DeleteFunc(cmd.Environ(), describesTerminal), t.Env...)
	cmd.Stdin, cmd.Stdout = cmp.Or[io.Reader](cmd.Stdin, t.slave), cmp.Or[io.Writer](cmd.Stdout, t.slave)
	cmd.Stderr = t.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: syscall.Stderr}
	t.Started = time.Now()
	if err := cmd.Start(); err != nil {
		t.Close()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
		close(t.exited)
	}()
	return t, nil
}

func describesTerminal(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "TMUX", "WT_SESSION", "TERM_PROGRAM"}, name)
}

// open makes the master non-blocking, so that closing it ends a read.
func (t *Terminal) open() error {
	master, slave, err := pty.Open()
	if err != nil {
		return fmt.Errorf("opening a pty: %w", err)
	}
	defer master.Close()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(master.Fd()))
	if err != nil {
		return err
	}
	syscall.CloseOnExec(fd)
	if err := syscall.SetNonblock(fd, true); err != nil {
		return err
	}
	t.master, t.slave = os.NewFile(uintptr(fd), "pty"), slave
	t.found, err = xterm.GetState(slave.Fd())
	return err
}

func (t *Terminal) emulate(options Options) {
	t.emulator = vt.NewEmulator(80, 24)
	t.emulator.SetDefaultBackgroundColor(options.Background)
	t.emulator.SetCallbacks(vt.Callbacks{
		Bell:        func() { t.bells++ },
		Title:       func(title string) { t.title = title },
		EnableMode:  func(mode ansi.Mode) { t.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { t.modes[mode] = false },
	})
	if options.Graphics != "" {
		t.emulatePictures(options.Graphics)
	}
	var answers io.Writer = t.master
	if options.Silent {
		answers = io.Discard
	}
	go func() {
		_, _ = io.Copy(answers, t.emulator)
		_, _ = io.Copy(io.Discard, t.emulator) // the emulator blocks unless it is read
	}()
}

func (t *Terminal) read() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.master.Read(buffer)
		at := time.Now()
		if err != nil {
			return
		}
		t.mu.Lock()
		t.queue = append(t.queue, chunk{slices.Clone(buffer[:n]), at})
		for !t.held && t.showNext() {
		}
		select {
		case t.arrived <- struct{}{}:
		default:
		}
		for t.stalled {
			t.flow.Wait()
		}
		t.mu.Unlock()
	}
}

func (t *Terminal) showNext() bool {
	if len(t.queue) == 0 {
		return false
	}
	next := t.queue[0]
	t.queue, t.shownAt, t.output = t.queue[1:], next.at, append(t.output, next.data...)
	_, _ = t.emulator.Write(next.data) // fails only when closed
	return true
}

// Hold makes the terminal do no more than note each read and its time, until
// the next Await. A benchmark holds its terminals while it measures.
func (t *Terminal) Hold() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held = true
}

// Stall stops reading, as a frozen terminal does, or goes on. It also fills the
// pty with padding, so that the command's writes block from then on.
func (t *Terminal) Stall(stalled bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stalled = stalled
	t.flow.Broadcast()
	if stalled {
		go func() { _, _ = t.slave.Write(make([]byte, 256<<10)) }()
	}
}

// Hangup closes the terminal's window.
func (t *Terminal) Hangup() { _ = t.master.Close() }

// Exited is closed when the command has ended.
func (t *Terminal) Exited() <-chan struct{} { return t.exited }

// Exit waits for the command's end.
func (t *Terminal) Exit() (*os.ProcessState, error) {
	select {
	case <-t.exited:
		return t.Cmd.ProcessState, nil
	case <-time.After(Patience):
		return nil, fmt.Errorf("the command did not end; its screen:\n%s", t.Text())
	}
}

// Close kills the command if it still runs.
func (t *Terminal) Close() {
	if t.Cmd != nil && t.Cmd.Process != nil {
		_ = t.Cmd.Process.Kill()
		<-t.exited
	}
	t.Hangup()
	t.Stall(false)
	_ = t.slave.Close()
	if answers, ok := t.emulator.InputPipe().(io.Closer); ok {
		_ = answers.Close() // Emulator.Close would race with its Read
	}
}
