package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// terminal only looks for a text in what it is sent: a hundred emulators would take the processor from the arbiter.
type terminal struct {
	keys io.Writer

	mu      sync.Mutex
	output  []byte // since awaited was set
	awaited []byte
	seen    chan time.Time
}

func connect(addr, name string, columns, rows int) (*terminal, error) {
	noKey := ssh.KeyboardInteractive(func(string, string, []string, []bool) ([]string, error) { return nil, nil })
	client, err := ssh.Dial("tcp", addr, &ssh.ClientConfig{User: name, Auth: []ssh.AuthMethod{noKey}, HostKeyCallback: ssh.InsecureIgnoreHostKey()}) //nolint:gosec // its own child, on loopback
	if err != nil {
		return nil, err
	}
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	t := &terminal{}
	session.Stdout, session.Stderr = t, t
	lobby := t.expect("Opponents")
	t.keys, err = session.StdinPipe()
	if err := errors.Join(err, session.Setenv("COLORTERM", "truecolor"), session.RequestPty("xterm-256color", rows, columns, nil), session.Shell()); err != nil {
		return nil, err
	}
	_, err = lobby()
	return t, err
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awaited == nil {
		return len(p), nil
	}
	if t.output = append(t.output, p...); bytes.Contains(t.output, t.awaited) {
		t.awaited = nil
		t.seen <- time.Now()
	}
	return len(p), nil
}

func (t *terminal) expect(text string) (await func() (time.Time, error)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := make(chan time.Time, 1)
	t.output, t.awaited, t.seen = t.output[:0], []byte(text), seen
	return func() (time.Time, error) {
		select {
		case at := <-seen:
			return at, nil
		case <-time.After(20 * time.Second):
			t.mu.Lock()
			defer t.mu.Unlock()
			return time.Time{}, fmt.Errorf("%q never came, only %q", text, t.output[max(0, len(t.output)-1000):])
		}
	}
}

func (t *terminal) typeAndAwait(keys string, other *terminal, text string) (time.Duration, error) {
	await, typed := other.expect(text), time.Now()
	if _, err := io.WriteString(t.keys, keys); err != nil {
		return 0, err
	}
	at, err := await()
	return at.Sub(typed), err
}
