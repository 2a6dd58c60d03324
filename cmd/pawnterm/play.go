package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/internal/device/session"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// pipeHelloTimeout leaves time to type a password for ssh.
const pipeHelloTimeout = time.Minute

var setByEvent = []string{"accept", "resume", "rated", "mode", "time", "color", "games", "pipe"}

type playFlags struct {
	outputMode
	accept, resume, rated, event bool
	mode, pipe, log, ws, cert    string
}

func playCommand(a *app) *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play [PEER]",
		Short: "Challenge a player, or wait for a challenge",
		Long: "Challenge PEER, a name on the LAN, host[:port] or ws://host:port. With no PEER, wait for a challenge.\n" +
			"The challenger sets the terms: --time, --color, --mode and --rated don't limit what --accept takes.",
		Example: "  pawnterm play bo --time 3+2\n  pawnterm play 192.168.1.20:7296 --color white\n" +
			"  pawnterm play --accept --engine stockfish --json\n  pawnterm play --resume\n  pawnterm play --event",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			peer := cmp.Or(args...)
			f.stdioTaken = f.pipe == "-"
			switch {
			case f.event && (peer != "" || a.given(setByEvent...)):
				return usageError(cmd, fmt.Errorf("an event sets the opponents and the terms, so --event takes no PEER, and none of --%s", strings.Join(setByEvent, ", --")))
			case f.pipe != "" && peer != "":
				return usageError(cmd, errors.New("--pipe leads to the opponent, so it takes no PEER"))
			case f.pipe != "" && f.ws != "":
				return usageError(cmd, errors.New("--pipe and --ws exclude each other"))
			case a.given("ws") && f.ws == "" || net.IsWebSocket(f.ws):
				return usageError(cmd, errors.New("--ws takes an address to listen on, such as :7296; to dial, give ws://host:port as the PEER"))
			case a.given("level", "engine-option") && !a.given("engine"):
				return usageError(cmd, errors.New("--level and --engine-option need --engine; to play against an engine, use `pawnterm solo`"))
			case f.stdioTaken && !a.given("engine"):
				return usageError(cmd, errors.New("--pipe - takes stdin, so the moves must come from --engine"))
			}
			return a.runSession(cmd, f.outputMode, func(ctx context.Context, p *plan) error { return f.adjust(ctx, a, p, peer) })
		},
	}
	flags := f.addFlags(cmd)
	addSettingFlags(flags, "time", "color", "public")
	a.addEngineFlags(cmd)
	flags.BoolVar(&f.accept, "accept", false, "accept a challenge under the usual rules without asking")
	flags.BoolVar(&f.resume, "resume", false, "go on with the newest unfinished game; PEER, if given, is the opponent's address now")
	flags.BoolVar(&f.event, "event", false, "enter the arbiter's event, play its games, and exit when it is over")
	flags.StringVar(&f.mode, "mode", "offline", "the arbiter's part: `MODE` is offline, hybrid or online")
	flags.BoolVar(&f.rated, "rated", false, "play a rated game")
	flags.StringVar(&f.pipe, "pipe", "", "reach the opponent through the stdin and stdout of `CMD`, or with - through this process's own")
	flags.StringVar(&f.ws, "ws", "", "also accept WebSocket links, which are not encrypted, on the TCP address `ADDR`, such as :7296")
	flags.StringVar(&f.cert, "cert", "", "play under the certificate in `FILE`, which a server issued for this device's key")
	a.addTrustFlag(cmd)
	flags.StringVar(&f.log, "log", "", "append every frame to `FILE` as JSON lines")
	return cmd
}

func (f *playFlags) adjust(ctx context.Context, a *app, p *plan, peer string) (err error) {
	if p.choice.Mode, err = protocol.ParseMode(f.mode); err != nil {
		return badInput(fmt.Errorf("--mode: %w", err))
	}
	p.choice.Rated, p.Device.AutoAccept = f.rated, f.accept
	terms, err := a.terms(p.choice)
	if err != nil {
		return err
	}
	if err := f.certify(a, p); err != nil {
		return err
	}
	p.LAN.WebSocket = f.ws
	if f.log != "" {
		if p.Device.Tap, err = a.logFrames(f.log); err != nil {
			return err
		}
	}
	dialsPipe := f.pipe != "" && !f.accept
	if f.pipe != "" {
		p.LAN, p.Opponent, p.Pipe = nil, nil, pipeOpener(f.pipe, p.Device.Key, dialsPipe)
		p.resumeCommand += " --pipe CMD"
	}
	switch {
	case f.event:
		p.goal.Command, p.Device.Games, p.resumeCommand = view.EnterEvent{}, 0, "pawnterm play --event"
	case f.resume:
		p.goal.Resume = &session.Resume{Addr: peer}
	case peer != "" || dialsPipe:
		p.goal.Command = view.ChallengePeer{Peer: peer, Terms: terms}
	}
	if a.given("engine") {
		if !f.hasScreen() {
			console.RunInBackground()
		}
		p.Player, err = a.openEngine(ctx)
	}
	return err
}

// pipeOpener opens a link over a command or, for "-", over this process's own stdin and stdout.
func pipeOpener(command string, key *keys.Private, dialed bool) func(context.Context, net.Handler) (net.Link, error) {
	return func(ctx context.Context, h net.Handler) (link net.Link, err error) {
		ctx, cancel := context.WithTimeout(ctx, pipeHelloTimeout)
		defer cancel()
		if command == "-" {
			link, err = net.Pipe(ctx, os.Stdin, os.Stdout, key, dialed, h)
		} else {
			link, err = net.PipeCommand(ctx, command, key, dialed, h)
		}
		if err != nil {
			return nil, fmt.Errorf("--pipe: %w", err)
		}
		return link, nil
	}
}
