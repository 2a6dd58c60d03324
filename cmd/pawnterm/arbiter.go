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
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/server"
	"pawnterm/internal/config"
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
	cmd.AddCommand(arbiterServeCommand(a), arbiterGamesCommand(a), arbiterAccountsCommand(a), arbiterRevokeCommand(a), arbiterCodeCommand(a))
	return cmd
}

type serveOptions struct {
	page, invite, title string
	json, verbose       bool
}

func arbiterServeCommand(a *app) *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the arbiter's API and its web page",
		Long:  "Serve the arbiter's API at --listen (default: TCP port 7296), and its web page on the next port.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.serveArbiter(cmd, o) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.page, "page", "", "serve the page at `ADDR`, or off (default: the API's host and the next port)")
	flags.StringVar(&o.invite, "invite", "", "require `CODE` for a new account (or set PAWNTERM_INVITE)")
	flags.StringVar(&o.title, "title", "pawnterm", "head the page with `TEXT`")
	flags.BoolVar(&o.json, "json", false, "print the addresses and the key as one JSON line")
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
}

func (a *app) serveArbiter(cmd *cobra.Command, o serveOptions) error {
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
	if setup.API, setup.Page, err = arbiterListeners(cfg, o.page); err != nil {
		return err
	}
	setup.Join = reachableAt(setup.API)
	s, err := server.Open(setup)
	if err != nil {
		return err
	}
	// Games in play are most of the heap and live long: by default it would grow to twice their size.
	debug.SetGCPercent(40)
	id, key := s.Key()
	line := arbiterListening{Event: "listening", Addr: setup.Join, Fingerprint: key.Fingerprint(), KeyID: id, Key: key[:]}
	if setup.Page != nil {
		line.Page = "http://" + reachableAt(setup.Page) + "/"
	}
	if err := a.printListening(line, o.json); err != nil {
		return err
	}
	if cfg.Discovery {
		discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: setup.API.Addr().String()})
		defer discovery.Close()
		discovery.Announce(net.Presence{Name: o.title, Key: key, Port: boundTo(setup.API).Port(), Arbiter: true})
	}
	setup.Log.Info("serving", "addr", setup.API.Addr(), "page", line.Page, "home", setup.Dir)
	defer setup.Log.Info("stopped")
	return s.Serve(ctx)
}

func (a *app) printListening(line arbiterListening, asJSON bool) error {
	if asJSON {
		return writeJSONLine(a.stdout, line)
	}
	_, err := fmt.Fprintf(a.stdout, "To join:    pawnterm join %s --fingerprint %s\nThe page:   %s\nTo verify:  pawnterm verify --trust %d:%x FILE\n",
		line.Addr, line.Fingerprint, cmp.Or(line.Page, "off"), line.KeyID, []byte(line.Key))
	return err
}

// arbiterListeners keeps the page to the API's host unless told otherwise. The
// API takes no other port than the one asked for, since devices remember it.
func arbiterListeners(cfg *config.Config, pageAddr string) (api, page stdnet.Listener, err error) {
	host, port, _, err := net.SplitListen(cfg.Listen)
	if err == nil && host == "" && cfg.Interface != "" {
		host, err = addressOfInterface(cfg.Interface)
	}
	if err != nil {
		return nil, nil, badInput(err)
	}
	if api, err = listenTCP(host, port); err != nil {
		return nil, nil, withHint(err, "Stop what holds that port, or choose another with --listen.")
	}
	if strings.EqualFold(strings.TrimSpace(pageAddr), "off") {
		return api, nil, nil
	}
	pageHost, pagePort, portGiven, err := net.SplitListen(pageAddr)
	if err != nil {
		return nil, nil, badInput(fmt.Errorf("--page: %w", err))
	}
	if !portGiven {
		if pagePort = port; port != 0 {
			pagePort++
		}
	}
	if page, err = listenTCP(cmp.Or(pageHost, host), pagePort); err != nil && !portGiven {
		page, err = listenTCP(cmp.Or(pageHost, host), 0)
	}
	if err != nil {
		return nil, nil, withHint(err, "Choose another address with --page, or --page off.")
	}
	return api, page, nil
}

func listenTCP(host string, port net.Port) (stdnet.Listener, error) {
	return stdnet.Listen("tcp", stdnet.JoinHostPort(host, strconv.Itoa(int(port))))
}

func addressOfInterface(name string) (string, error) {
	all, err := net.Interfaces()
	for _, candidate := range all {
		if addrs := candidate.Usable(net.DiscoveryConfig{Interface: name}); len(addrs) > 0 {
			return addrs[0].String(), nil
		}
	}
	return "", errors.Join(withHint(fmt.Errorf("no interface %q is up with an address", name), "`pawnterm doctor` lists them."), err)
}

func boundTo(listener stdnet.Listener) netip.AddrPort {
	return netip.MustParseAddrPort(listener.Addr().String())
}

// reachableAt names one of the machine's addresses for a listener on all of them.
func reachableAt(listener stdnet.Listener) string { return net.Reachable(listener.Addr().String(), "") }
