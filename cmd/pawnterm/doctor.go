package main

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"pawnterm/internal/device/doctor"
	"pawnterm/protocol"
)

func doctorCommand(a *app) *cobra.Command {
	return a.withJSON("print one JSON object for each check", &cobra.Command{
		Use:   "doctor [PEER]",
		Short: "Find out why a connection fails",
		Long: "Check the interfaces, the port, the disk, the stored games and multicast. With PEER (a name on the LAN, or host[:port]), also check\n" +
			"that it answers, and measure round trip, jitter and loss. Exits 1 if it finds a problem; warnings leave play possible.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := a.doctorOptions(strings.Join(args, ""))
			if err != nil {
				return err
			}
			collectLazily() // it verifies every stored game
			bar := a.startProgress("Verifying the stored games", 0)
			options.Progress = func(games int) {
				bar.total = games
				bar.advance(1)
			}
			var outcome error
			doctor.Run(cmd.Context(), options, func(f doctor.Finding) {
				bar.clear()
				if err := printResult(a, findingText(f), f); err != nil {
					outcome = err
				} else if f.Status == doctor.Problem {
					outcome = exitWith(exitFailed)
				}
			})
			return outcome
		},
	})
}

func (a *app) doctorOptions(peer string) (doctor.Options, error) {
	d, err := a.device()
	if err != nil {
		return doctor.Options{}, err
	}
	cfg := d.settings
	terms, err := cfg.Terms(cfg.Time, cfg.Color, false, protocol.Offline)
	return doctor.Options{
		Key: d.key, Cert: d.certificate(), Listen: cfg.Listen, Interface: cfg.Interface, Discovery: cfg.Discovery,
		Dir: a.home().Dir, JMin: terms.Profile.JMin, Peer: peer,
	}, err
}

func findingText(f doctor.Finding) string {
	style := map[doctor.Status]lipgloss.Style{doctor.OK: good, doctor.Skipped: faint, doctor.Warning: warn, doctor.Problem: bad}[f.Status]
	label := padded(style.Render(string(f.Status)), 9) + padded(f.Check, 14)
	text := label + f.Detail + "\n"
	if f.Next != "" {
		text += padded("", lipgloss.Width(label)) + bold.Render("Next:") + " " + f.Next + "\n"
	}
	return text
}
