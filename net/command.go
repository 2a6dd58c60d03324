package net

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	commandGrace    = time.Second // from closing a command's stdin to killing it
	stderrTailBytes = 4096
	stderrTailLines = 5
)

// PipeCommand is Pipe over the stdin and stdout of a shell command. The command's stderr stays off
// the terminal; if it dies, the error quotes the last lines. It has ended by the time Closed is called.
func PipeCommand(ctx context.Context, command string, key *keys.Private, dialed bool, h Handler) (Link, error) {
	child, err := startChild(command)
	if err != nil {
		return nil, fmt.Errorf("start the pipe command: %w", err)
	}
	return openPipe(ctx, child, key, dialed, h)
}

// A child is a command as a carrier.
type child struct {
	io.WriteCloser
	cmd    *exec.Cmd
	stdout *os.File
	stderr tail
	exited chan struct{}
}

func startChild(command string) (*child, error) {
	c := &child{cmd: shell(command), exited: make(chan struct{})}
	// Wait would close a StdoutPipe with the last frames still in it.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = childEnd.Close() }()
	c.stdout, c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = stdout, childEnd, &c.stderr, commandGrace/4
	if c.WriteCloser, err = c.cmd.StdinPipe(); err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	go func() {
		_ = c.cmd.Wait() // ProcessState tells
		close(c.exited)
	}()
	return c, nil
}

func (c *child) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	how := "closed its output"
	if c.exitsSoon() {
		how = fmt.Sprintf("ended (%s)", c.cmd.ProcessState)
	}
	return n, fmt.Errorf("the pipe command %s%s", how, c.stderr.quote())
}

func (c *child) tryWrite([]byte) bool { return false }

func (c *child) hangUp(error) {
	_ = c.Close()
	if !c.exitsSoon() {
		_ = c.cmd.Process.Kill()
		<-c.exited
	}
	_ = c.stdout.Close()
}

func (c *child) exitsSoon() bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(commandGrace):
		return false
	}
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-stderrTailBytes):]
	return len(p), nil
}

// quote gives the last lines as one printable line to end an error with, or "".
func (t *tail) quote() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for line := range strings.Lines(string(t.text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, protocol.Printable(line, maxReasonCells))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return ": " + strings.Join(lines[max(0, len(lines)-stderrTailLines):], " | ")
}
