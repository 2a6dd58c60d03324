package main

import (
	"cmp"
	"context"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/config"
	"pawnterm/internal/lab/drill"
	"pawnterm/net"
	"pawnterm/protocol"
)

// sparWith finds the live peer, or listens for it. This device's games are not touched, and its key only for --cert.
func (a *app) sparWith(ctx context.Context, f *drillFlags) (*drill.Sparring, error) {
	peer := drill.NewSparring(ctx)
	peer.MoveWait = clocks.MillisOf(f.moveWait)
	if err := a.certifyGrader(peer, f); err != nil {
		return nil, err
	}
	if f.cues {
		peer.Cue = a.printCue
	}
	if f.pipe != "" {
		peer.Dial = func(ctx context.Context) (net.Link, error) {
			ctx, cancel := context.WithTimeout(ctx, pipeHelloTimeout)
			defer cancel()
			return net.PipeCommand(ctx, f.pipe, peer.Key, true, peer)
		}
		return peer, nil
	}
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	var endpoint *net.Endpoint
	if peer.Redials = true; f.against != "" {
		target, err := findPeer(ctx, cfg, f.against)
		if err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
		peer.Dial = func(ctx context.Context) (net.Link, error) { return endpoint.DialAny(ctx, target.Addrs, target.Key) }
	}
	// Any free port will do, and the usual one stays free for a peer on this machine.
	endpoint, err = net.Listen(net.Config{
		Key: peer.Key, Addr: cmp.Or(cfg.Listen, ":0"), Interface: cfg.Interface, WebSocket: f.ws,
		Refused: func(from string, cause error) {
			fmt.Fprintln(a.stderr, protocol.Printable(fmt.Sprintf("A link from %s was refused: %v", from, cause), maxLineCells))
		},
	}, peer)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, endpoint.Close)
	if f.ws != "" {
		err = a.announceGrader(endpoint.WebSocketURL())
	}
	return peer, err
}

func findPeer(ctx context.Context, cfg *config.Config, name string) (net.Target, error) {
	var discovery *net.Discovery
	if cfg.Discovery {
		discovery = net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: cfg.Listen})
		defer discovery.Close()
	}
	return net.Resolve(ctx, discovery, name)
}

// certifyGrader applies --trust and --cert.
func (a *app) certifyGrader(peer *drill.Sparring, f *drillFlags) (err error) {
	if peer.Issuers, err = a.trustedIssuers(); err != nil || f.cert == "" {
		return err
	}
	if peer.Key, err = a.key(); err != nil {
		return err
	}
	peer.Cert, err = readCert(f.cert, peer.Key.Public(), peer.Issuers)
	return err
}

func (a *app) announceGrader(url string) error {
	if a.json {
		return writeJSONLine(a.stdout, struct {
			WS string `json:"ws"`
		}{url})
	}
	printWebSocket(a.stderr, url)
	_, err := fmt.Fprintln(a.stderr, "The app must accept each challenge, and connect again whenever the link closes.")
	return err
}

// printCue keeps a person's cues out of the table, which may be going to a file. A failed write shows at the next result.
func (a *app) printCue(cue drill.Cue) {
	if a.json {
		_ = writeJSONLine(a.stdout, cue)
		return
	}
	_, _ = styled(a.stderr).WriteString(besideLabel(warn.Render(fmt.Sprintf("   >  %-*s", drillNameCells, cue.Drill)), cue.Text))
}
