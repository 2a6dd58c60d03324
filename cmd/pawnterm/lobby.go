package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/config"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/session"
	"pawnterm/internal/engine"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// runLobby starts with the terms that were last chosen there, unless the settings name others.
func (a *app) runLobby(cmd *cobra.Command, _ []string) error {
	return a.runSession(cmd, outputMode{}, func(_ context.Context, p *plan) error {
		last := a.home().LoadLobby()
		if time, err := protocol.ParseTimeControl(last.Time.Or(p.choice.Time.String())); err == nil && !a.given("time") {
			p.choice.Time = time
		}
		if color, err := protocol.ParseColorChoice(last.Color.Or(p.choice.Color.String())); err == nil && !a.given("color") {
			p.choice.Color = color
		}
		if mode, err := protocol.ParseMode(last.Mode); err == nil && p.Arbiter != nil {
			p.choice.Mode, p.choice.Rated = mode, last.Rated
		}
		p.level = view.BotLevel(min(last.Level, uint8(engine.MaxLevel)))
		return nil
	})
}

// rememberingDevice saves what the user chooses on the screens, once the node has taken it.
type rememberingDevice struct {
	*session.Session
	app *app
}

func (d rememberingDevice) Submit(command view.Command) <-chan error {
	answer := d.Session.Submit(command)
	settings := &d.app.unflagged
	var change func(*config.Lobby)
	switch c := command.(type) {
	case view.SetName:
		change = func(l *config.Lobby) {
			l.Name = config.Chosen{Value: strings.TrimSpace(c.Name), InsteadOf: settings.Name}
		}
	case view.ChallengeBot:
		change = func(l *config.Lobby) {
			l.SetClockAndColor(c.Terms, settings)
			l.Level = uint8(c.Level)
		}
	case view.ChallengePeer:
		change = func(l *config.Lobby) {
			l.SetClockAndColor(c.Terms, settings)
			l.Mode, l.Rated = c.Terms.Mode.String(), c.Terms.Rated
		}
	default:
		return answer
	}
	saved := make(chan error, 1)
	go func() {
		err := <-answer
		if err == nil {
			if err := d.app.home().ChangeLobby(change); err != nil {
				d.Post(node.Notify{Kind: view.NoticeError, Text: fmt.Sprintf("That choice will not be remembered: %v.", err)})
			}
		}
		saved <- err
	}()
	return saved
}
