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
	cert, err := a.certificate()
	if err != nil {
		return nil, err
	}
	games, err := a.store()
	if err != nil {
		return nil, err
	}
	// The certificate needed all of these, so none can fail now.
	cfg, _ := a.config()
	key, _ := a.key()
	enrolment, _ := a.enrolment()
	issuers, _ := a.issuers()
	p := &plan{choice: ui.Choice{Time: cfg.Time, Color: cfg.Color}, resumeCommand: "pawnterm play --resume", Config: session.Config{
		Device:   node.Config{Key: key, Cert: cert, Issuers: issuers, Public: cfg.Public, SlowLink: cfg.SlowLink, Games: mode.games},
		Store:    games,
		LAN:      &session.LAN{Listen: cfg.Listen, Interface: cfg.Interface, Discovery: cfg.Discovery},
		Opponent: &bot.Bot{Engine: engine.Builtin(uint64(time.Now().UnixNano())), MoveTime: clocks.MillisOf(cfg.MoveTime), Pace: soloPace},
		NoLobby:  !mode.hasScreen(),
	}}
	if enrolment != nil && enrolment.Cert == cert { // joined, and under the present name
		p.Arbiter = &client.Config{Enrolment: enrolment, Home: new(a.home()), Games: games}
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

// engineFlags say which engine plays, and how.
type engineFlags struct {
	cmd     *cobra.Command
	level   string
	options func() ([]engine.Option, error)
}

func addEngineFlags(cmd *cobra.Command) *engineFlags {
	f := &engineFlags{cmd: cmd, options: addEngineOptionFlag(cmd)}
	addSettingFlags(cmd.Flags(), "engine", "move-time")
	cmd.Flags().StringVar(&f.level, "level", "", "the engine's strength `N`, from 1, which a beginner beats, to 8")
	return f
}

// named reports whether --engine was given. An engine in the settings only reviews games.
func (f *engineFlags) named() bool { return f.cmd.Flags().Changed("engine") }

func (f *engineFlags) adjusted() bool {
	return f.cmd.Flags().Changed("level") || f.cmd.Flags().Changed("engine-option")
}

// openEngine starts the engine that the flags ask for, until the command returns.
func (a *app) openEngine(ctx context.Context, f *engineFlags) (*bot.Bot, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	setup := engine.Setup{Command: engine.BuiltinCommand}
	if f.named() {
		setup.Command = cfg.Engine
	}
	if setup.Level, err = engine.ParseLevel(f.level); err != nil && f.cmd.Flags().Changed("level") {
		return nil, badInput(fmt.Errorf("--level: %w", err))
	}
	if setup.Options, err = f.options(); err != nil {
		return nil, err
	}
	chosen, err := setup.Open(ctx)
	if err != nil {
		return nil, err
	}
	a.onClose(func() { _ = chosen.Close() }) // a dead engine has been reported already
	return &bot.Bot{Engine: chosen, MoveTime: clocks.MillisOf(cfg.MoveTime)}, nil
}

type closerFunc func()

func (f closerFunc) Close() error {
	f()
	return nil
}

func (a *app) onClose(do func()) { a.closers = append(a.closers, closerFunc(do)) }
