package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	stdnet "net"
	"net/netip"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/server"
	"pawnterm/net"
	"pawnterm/protocol"
)

func arbiterCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "arbiter",
		Short: "Run and administer an arbiter",
		Long: "An arbiter certifies names, keeps the clock of online games, rates games and serves a hall's page.\n\n" +
			"The commands other than serve read its files, so they work only on its machine, also while it runs.",
	}
	cmd.AddCommand(arbiterServeCommand(a), arbiterGamesCommand(a), arbiterAccountsCommand(a), arbiterRevokeCommand(a), arbiterCodeCommand(a), eventCommand(a))
	return cmd
}

type serveOptions struct {
	page, invite, title string
	verbose             bool
	guestFlags
}

func arbiterServeCommand(a *app) *cobra.Command {
	var o serveOptions
	cmd := a.withJSON("print the addresses and the key as one JSON line", &cobra.Command{
		Use:   "serve",
		Short: "Serve the arbiter's API and its web page",
		Long:  "Serve the arbiter's API at --listen (default: TCP port 7296), and its web page on the next port.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.serveArbiter(cmd, o) },
	})
	flags := cmd.Flags()
	flags.StringVar(&o.page, "page", "", "serve the page at `ADDR`, or off (default: the API's host and the next port)")
	flags.StringVar(&o.invite, "invite", "", "require `CODE` for a new account or guest (or set PAWNTERM_INVITE)")
	flags.StringVar(&o.title, "title", "pawnterm", "head the page with `TEXT`")
	o.addGuestFlags(flags)
	flags.BoolVar(&o.verbose, "verbose", false, "also log each game's start and each connection's end")
	return cmd
}

type arbiterListening struct {
	Event       string            `json:"event"`
	Addr        string            `json:"addr"`
	Page        string            `json:"page"`
	Fingerprint string            `json:"fingerprint"`
	KeyID       protocol.KeyID    `json:"key_id"`
	Key         protocol.HexBytes `json:"key"`
	guestAddresses
}

func (a *app) serveArbiter(cmd *cobra.Command, o serveOptions) error {
	if err := o.checkGuestFlags(cmd); err != nil {
		return usageError(cmd, err)
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	cfg, err := a.config()
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if o.verbose {
		level = slog.LevelDebug
	}
	setup := server.Config{
		Dir: a.home().Dir, Title: o.title, Invite: strings.TrimSpace(cmp.Or(o.invite, os.Getenv("PAWNTERM_INVITE"))),
		Limits: server.DefaultLimits(), Log: slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level})),
	}
	setup.API, setup.Page, err = server.Listen(cfg.Listen, cfg.Interface, o.page)
	var sshListener stdnet.Listener
	if err == nil {
		sshListener, err = o.listenForSSH(setup, cfg.Listen)
	}
	if _, bad := errors.AsType[server.AddressError](err); bad {
		return badInput(err)
	} else if err != nil {
		return err
	}
	bound := setup.API.Addr().String()
	setup.Join = net.Reachable(bound, "")
	s, err := server.Open(setup)
	if err != nil {
		return err
	}
	// Games in play are most of the heap and live long: by default it would grow to twice their size.
	// Guests' screens make so much garbage that collecting it that often would delay their moves.
	if !o.guests {
		debug.SetGCPercent(20)
	}
	id, key := s.Key()
	line := arbiterListening{Event: "listening", Addr: setup.Join, Page: s.PageAddress(), Fingerprint: key.Fingerprint(), KeyID: id, Key: key[:]}
	if o.guests {
		var stopGuests func()
		if line.guestAddresses, stopGuests, err = hostGuests(s, setup, sshListener, o.seats); err != nil {
			return err
		}
		defer stopGuests() // after the arbiter, which would else see them all leave their games
	}
	if err := printResult(a, line.text(), line); err != nil {
		return err
	}
	if cfg.Discovery {
		discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: bound})
		defer discovery.Close()
		discovery.Announce(net.Presence{Name: o.title, Key: key, Port: netip.MustParseAddrPort(bound).Port(), Arbiter: true})
	}
	setup.Log.Info("serving", "addr", setup.API.Addr(), "page", line.Page, "home", setup.Dir)
	defer setup.Log.Info("stopped")
	return s.Serve(ctx)
}

func (l arbiterListening) text() string {
	return fmt.Sprintf("To join:    pawnterm join %s --fingerprint %s\nThe page:   %s\nTo verify:  pawnterm verify --trust %d:%x FILE\n%s",
		l.Addr, l.Fingerprint, cmp.Or(l.Page, "off"), l.KeyID, []byte(l.Key), l.guestAddresses.text())
}
