package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/device/bot"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/session"
	"pawnterm/internal/engine"
	"pawnterm/protocol"
	"pawnterm/ui"
)

// soloPace lets a person see their own move before the answer.
const soloPace clocks.Millis = 400

// newPlan opens the home, and connects the device in every way that its settings allow.
func (a *app) newPlan(mode outputMode) (*plan, error) {
	d, err := a.device()
	if err != nil {
		return nil, err
	}
	games, err := a.store()
	if err != nil {
		return nil, err
	}
	cfg := d.settings
	issuers, _ := a.issuers() // only the enrolment can fail, and that is loaded
	p := &plan{choice: ui.Choice{Time: cfg.Time, Color: cfg.Color}, resumeCommand: "pawnterm play --resume", Config: session.Config{
		Device:   node.Config{Key: d.key, Cert: d.certificate(), Issuers: issuers, Public: cfg.Public, SlowLink: cfg.SlowLink, Games: mode.games},
		Store:    games,
		LAN:      &session.LAN{Listen: cfg.Listen, Interface: cfg.Interface, Discovery: cfg.Discovery},
		Opponent: &bot.Bot{Engine: engine.Builtin(uint64(time.Now().UnixNano())), MoveTime: clocks.MillisOf(cfg.MoveTime), Pace: soloPace},
		NoLobby:  !mode.hasScreen(),
	}}
	if d.certified() {
		p.Arbiter = &client.Config{Enrolment: d.enrolment, Home: new(a.home()), Games: games}
	}
	return p, nil
}

func (a *app) terms(c ui.Choice) (protocol.Terms, error) {
	cfg, err := a.config()
	if err != nil {
		return protocol.Terms{}, err
	}
	terms, err := cfg.Terms(c.Time, c.Color, c.Rated, c.Mode)
	return terms, badInput(err)
}

// addEngineFlags adds those that say which engine plays, and how.
func (a *app) addEngineFlags(cmd *cobra.Command) {
	a.addReviewFlags(cmd)
	addSettingFlags(cmd.Flags(), "move-time")
	cmd.Flags().StringVar(&a.level, "level", "", "the engine's strength `N`, from 1, which a beginner beats, to 8")
}

// openEngine starts the engine that the flags ask for, until the command returns.
func (a *app) openEngine(ctx context.Context) (*bot.Bot, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	setup := engine.Setup{Command: engine.BuiltinCommand}
	if a.given("engine") { // an engine in the settings only reviews games
		setup.Command = cfg.Engine
	}
	if setup.Level, err = engine.ParseLevel(a.level); err != nil && a.given("level") {
		return nil, badInput(fmt.Errorf("--level: %w", err))
	}
	if setup.Options, err = a.parseEngineOptions(); err != nil {
		return nil, err
	}
	chosen, err := setup.Open(ctx)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, chosen.Close)
	return &bot.Bot{Engine: chosen, MoveTime: clocks.MillisOf(cfg.MoveTime)}, nil
}
