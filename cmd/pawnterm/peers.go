package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/net"
)

func peersCommand(a *app) *cobra.Command {
	var arbiters bool
	var wait time.Duration
	cmd := a.withJSON("print one JSON object for each peer", &cobra.Command{
		Use:   "peers",
		Short: "List the players on the LAN",
		Long:  "List the players on the LAN, as they announce themselves. A key is proved only when you connect.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if wait <= 0 {
				return usageError(cmd, errors.New("--wait must be longer than 0s"))
			}
			present, err := a.survey(cmd, wait)
			if err != nil {
				return err
			}
			present = slices.DeleteFunc(present, func(s net.Sighting) bool { return s.Arbiter != arbiters })
			if len(present) == 0 && !a.json {
				_, err = fmt.Fprintln(a.stderr, strings.TrimSpace("Nobody is announced on the LAN. If somebody should be, run `pawnterm doctor`. "+net.SilenceHint()))
				return err
			}
			return a.printPeers(present)
		},
	})
	cmd.Flags().BoolVar(&arbiters, "arbiters", false, "list arbiters in place of players")
	cmd.Flags().DurationVar(&wait, "wait", net.SurveyWait, "listen for `TIME`")
	return cmd
}

func (a *app) survey(cmd *cobra.Command, wait time.Duration) ([]net.Sighting, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	if !cfg.Discovery {
		return nil, badInput(withHint(errors.New("discovery is off, so there is nobody to list"),
			"Leave out --no-discovery, or set discovery = true in config.toml."))
	}
	if net.IsLoopback(cfg.Listen) {
		return nil, badInput(withHint(fmt.Errorf("listening on %s keeps this device off the LAN", cfg.Listen), "Leave out --listen."))
	}
	discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: cfg.Listen})
	defer discovery.Close()
	present := discovery.Survey(cmd.Context(), wait)
	if err := discovery.Err(); err != nil && len(present) == 0 {
		return nil, withHint(err, "Run `pawnterm doctor`.")
	}
	return present, nil
}

type peerLine struct {
	Name        string   `json:"name"`
	Addrs       []string `json:"addrs"`
	Key         string   `json:"key"`
	Fingerprint string   `json:"fingerprint"`
	Playing     bool     `json:"playing"`
	Public      bool     `json:"public"`
}

func (a *app) printPeers(present []net.Sighting) error {
	var lines []peerLine
	rows := [][]string{{"NAME", "STATUS", "ADDRESS", "FINGERPRINT"}}
	for _, s := range present {
		lines = append(lines, peerLine{s.Name, s.Addrs, hex.EncodeToString(s.Key[:]), s.Key.Fingerprint(), s.Playing, s.Public})
		rows = append(rows, []string{s.Name, peerStatus(s.Presence), strings.Join(s.Addrs, " "), s.Key.Fingerprint()})
	}
	return printResult(a, columns(rows, boldHeading), lines...)
}

func peerStatus(p net.Presence) string {
	switch {
	case p.Arbiter:
		return "arbiter"
	case p.Playing && p.Public:
		return "playing, public"
	case p.Playing:
		return "playing"
	default:
		return "free"
	}
}
