package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"pawnterm/protocol"
)

const (
	// maxLine is the longest line an engine may print. Stockfish's stay under 2 KB.
	maxLine = 64 << 10
	// maxQueued is how many commands may wait for an engine that isn't reading.
	maxQueued = 16
	// maxQuoted is how many cells of an engine's words go into a message.
	maxQuoted = 120
	// exitGrace is how long a process gets to end by itself.
	exitGrace = 500 * time.Millisecond
)

// process is a running program, as lines in and out. Nothing here blocks on it.
type process struct {
	in      chan string
	out     chan string // closed at the end of the output
	readErr error       // valid once out is closed
	exited  chan struct{}
	exitErr error // valid, like stderr, once exited is closed
	stderr  tail
	killed  <-chan struct{}
	cancel  context.CancelFunc
}

// words splits a command line without a shell, so that it means the same on every system.
func words(command string) []string {
	if _, err := exec.LookPath(atHome(command)); err == nil {
		return []string{atHome(command)} // a path with spaces in it
	}
	var all []string
	for _, m := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(command, -1) {
		all = append(all, atHome(m[1]+m[2]+m[3]))
	}
	return all
}

// atHome expands the ~ that no shell has seen, as in a config file or on Windows.
func atHome(path string) string {
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + path[1:]
		}
	}
	return path
}

func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if errors.Is(err, exec.ErrNotFound) {
		// Debian installs engines in a folder that is often not on PATH.
		if path, err := exec.LookPath("/usr/games/" + program); err == nil {
			return path, nil
		}
	}
	if here := "." + string(os.PathSeparator) + program; errors.Is(err, exec.ErrNotFound) || errors.Is(err, exec.ErrDot) {
		if _, missing := exec.LookPath(here); missing == nil {
			return "", fmt.Errorf("it is not on PATH; to run the one in the current folder, write %s", here)
		}
	}
	return path, err
}

func startProcess(command string) (*process, error) {
	args := words(command)
	if len(args) == 0 {
		return nil, errors.New("the command is empty")
	}
	path, err := find(args[0])
	if err != nil {
		return nil, err
	}
	// StdoutPipe would lose the last words of an engine that exits right after them.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	life, cancel := context.WithCancel(context.Background())
	p := &process{
		in: make(chan string, maxQueued), out: make(chan string), exited: make(chan struct{}),
		killed: life.Done(), cancel: cancel,
	}
	context.AfterFunc(life, func() { _ = stdout.Close() })
	cmd := exec.CommandContext(life, path, args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = theirs, &p.stderr, exitGrace
	started := make(chan error)
	go p.run(cmd, started)
	if err := <-started; err != nil {
		cancel()
		return nil, err
	}
	go p.read(stdout)
	return p, nil
}

func (p *process) run(cmd *exec.Cmd, started chan<- error) {
	// Linux ties the child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)
	isolate(cmd)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if started <- err; err != nil {
		return
	}
	go p.write(stdin)
	p.exitErr = cmd.Wait()
	_ = cmd.Cancel() // whatever the engine started goes with it
}

func (p *process) write(stdin io.Writer) {
	for {
		select {
		case line := <-p.in:
			_, _ = io.WriteString(stdin, line+"\n") // the reader notices an engine that has gone
		case <-p.exited:
			return
		}
	}
}

func (p *process) read(stdout io.Reader) {
	defer close(p.out)
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		select {
		case p.out <- lines.Text():
		case <-p.killed:
			return
		}
	}
	p.readErr = lines.Err()
}

// send drops what an engine is too stuck to read: the missing answer then reports it.
func (p *process) send(lines ...string) {
	select {
	case p.in <- strings.Join(lines, "\n"):
	default:
	}
}

// end gives the process that long to exit, kills it, and returns when it is gone.
func (p *process) end(grace time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	p.cancel()
	<-p.exited
}

// whySilent ends a process whose output has ended, and says what became of it.
func (p *process) whySilent() error {
	if errors.Is(p.readErr, bufio.ErrTooLong) {
		return fmt.Errorf("printed a line of over %d KB", maxLine>>10)
	}
	p.end(exitGrace)
	why := "exited"
	if p.exitErr != nil {
		why = fmt.Sprintf("died (%v)", p.exitErr)
	}
	if said := p.stderr.lastLine(); said != "" {
		why += fmt.Sprintf(", saying %q", said)
	}
	return errors.New(why)
}

// tail keeps the end of what is written to it.
type tail struct{ bytes []byte }

func (t *tail) Write(b []byte) (int, error) {
	const keep = 4 << 10
	t.bytes = append(t.bytes, b...)
	t.bytes = t.bytes[max(0, len(t.bytes)-keep):]
	return len(b), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.bytes))
	return protocol.Printable(text[strings.LastIndexByte(text, '\n')+1:], maxQuoted)
}
