package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pawnterm/clocks"
	"pawnterm/internal/device/bot"
	"pawnterm/internal/device/node"
	"pawnterm/internal/engine"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

type playFlags struct {
	face
	accept, resume, rated bool
	mode, pipe, log       string
}

func playCommand(a *app) *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play [PEER]",
		Short: "Challenge a player, or wait for a challenge",
		Long: "Challenge PEER, a name on the LAN or host[:port]. With no PEER, wait for a challenge.\n" +
			"The challenger sets the terms: --time, --color, --mode and --rated don't limit what --accept takes.",
		Example: "  pawnterm play bo --time 3+2\n  pawnterm play 192.168.1.20:7296 --color white\n" +
			"  pawnterm play --accept --engine stockfish --json\n  pawnterm play --resume",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			peer := cmp.Or(args...)
			f.stdioTaken = f.pipe == "-"
			useEngine := cmd.Flags().Changed("engine") // an engine in the settings only reviews games
			switch {
			case f.pipe != "" && peer != "":
				return usageError(cmd, errors.New("--pipe leads to the opponent, so it takes no PEER"))
			case f.stdioTaken && !useEngine:
				return usageError(cmd, errors.New("--pipe - takes stdin, so the moves must come from --engine"))
			}
			return a.runSession(cmd, f.face, func(s *session) (func() error, error) { return f.prepare(s, peer, useEngine) })
		},
	}
	flags := f.addFlags(cmd)
	addSettingFlags(flags, "time", "color", "public", "engine", "move-time")
	flags.BoolVar(&f.accept, "accept", false, "accept a challenge under the usual rules without asking")
	flags.BoolVar(&f.resume, "resume", false, "go on with the newest unfinished game; PEER, if given, is the opponent's address now")
	flags.StringVar(&f.mode, "mode", "offline", "the arbiter's part: `MODE` is offline, hybrid or online")
	flags.BoolVar(&f.rated, "rated", false, "play a rated game")
	flags.StringVar(&f.pipe, "pipe", "", "reach the opponent through the stdin and stdout of `CMD`, or with - through this process's own")
	flags.StringVar(&f.log, "log", "", "append every frame to `FILE` as JSON lines")
	return cmd
}

func (f *playFlags) prepare(s *session, peer string, useEngine bool) (func() error, error) {
	mode, err := protocol.ParseMode(f.mode)
	if err != nil {
		return nil, badInput(fmt.Errorf("--mode: %w", err))
	}
	terms, err := s.settings.Terms(s.settings.Time, s.settings.Color, f.rated, mode)
	if err != nil {
		return nil, badInput(err)
	}
	s.config.AutoAccept = f.accept
	if f.log != "" {
		if err := s.logFrames(f.log); err != nil {
			return nil, err
		}
	}
	if useEngine {
		if err := s.seatEngine(); err != nil {
			return nil, err
		}
	}
	if f.pipe == "" {
		err = s.goOnline()
	} else if err = s.usePipe(f.pipe, !f.accept); !f.accept && !f.resume {
		peer = pipeAddr
	}
	return func() error {
		switch {
		case f.resume:
			return s.resume(peer, nil)
		case peer != "":
			return s.challenge(peer, terms)
		}
		return nil
	}, err
}

func (s *session) openEngine() (bot.Bot, error) {
	chosen, err := engine.Open(s.ctx, s.settings.Engine)
	if err != nil {
		return bot.Bot{}, err
	}
	s.closers = append(s.closers, func() { _ = chosen.Close() }) // a dead engine has been reported already
	return bot.Bot{Engine: chosen, MoveTime: clocks.MillisOf(s.settings.MoveTime)}, nil
}

// seatEngine lets the engine play our side. If it fails, the game stays open.
func (s *session) seatEngine() error {
	player, err := s.openEngine()
	if err != nil {
		return err
	}
	if !s.hasScreen() {
		runInBackground()
	}
	go func() {
		if err := player.Run(s.ctx, s.Runner); err != nil {
			s.failWith(err)
		}
	}()
	return nil
}

func (s *session) usePipe(command string, dialed bool) error {
	open, err := s.openPipe(s.ctx, command, dialed)
	if err != nil {
		return err
	}
	s.resumeCommand += " --pipe CMD"
	go func() {
		<-open.Done()
		s.pipeEnded(fmt.Errorf("the pipe has ended: %w", context.Cause(open)))
	}()
	return s.connectArbiter()
}

// pipeEnded gives up the seat of a game that has no other way to go on. Waiting
// would only cancel it, while a new pipe can resume it.
func (s *session) pipeEnded(cause error) {
	s.Post(node.CarrierLost{Cause: cause})
	for snapshot := range s.Latest(s.ctx) {
		if t := snapshot.Table; t != nil && !t.Done && t.Link.Links == 0 && t.State.Phase != game.Ended && t.Genesis.Terms.Mode == protocol.Offline {
			s.failWith(cause)
		}
	}
}
