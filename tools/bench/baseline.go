//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/testkit/ptytest"
)

// keyCounter is the least that a stock Bubble Tea program can do: it shows that a key was pressed.
type keyCounter int

func (c keyCounter) Init() tea.Cmd { return nil }

func (c keyCounter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, pressed := msg.(tea.KeyPressMsg); pressed {
		c++
	}
	return c, nil
}

func (c keyCounter) View() tea.View { return tea.View{Content: c.text(), AltScreen: true} }

func (c keyCounter) text() string { return fmt.Sprintf("%d keys.", c) }

func runBaseline([]string) error {
	const highestFrameRate = 120
	_, err := tea.NewProgram(keyCounter(0), tea.WithFPS(highestFrameRate)).Run()
	return err
}

func (b *bench) baseline() (probe, error) {
	terminal, err := b.open(whiteHost, exec.Command(os.Args[0], "helper:baseline"), usualScreen)
	if err != nil {
		return nil, err
	}
	var keys keyCounter
	if _, err := terminal.Await("the baseline", ptytest.Shows(keys.text())); err != nil {
		return nil, err
	}
	return func() (time.Duration, error) {
		keys++
		return timeKey(terminal, ptytest.Enter, terminal, ptytest.Shows(keys.text()))
	}, nil
}
