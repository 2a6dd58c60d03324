package main

import (
	"context"
	"time"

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

// openEngine starts the engine of the settings, until the command returns.
func (a *app) openEngine(ctx context.Context) (*bot.Bot, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	chosen, err := engine.Open(ctx, cfg.Engine)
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
