package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"pawnterm/internal/device/doctor"
	"pawnterm/protocol"
)

func doctorCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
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
			write, out := writeFinding, io.Writer(styled(a.stdout))
			if asJSON {
				write, out = writeJSONLine[doctor.Finding], a.stdout
			}
			var outcome error
			doctor.Run(cmd.Context(), options, func(f doctor.Finding) {
				if err := write(out, f); err != nil {
					outcome = err
				} else if f.Status == doctor.Problem {
					outcome = exitError{code: exitFailed}
				}
			})
			return outcome
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each check")
	return cmd
}

func (a *app) doctorOptions(peer string) (doctor.Options, error) {
	cert, err := a.certificate()
	if err != nil {
		return doctor.Options{}, err
	}
	// The certificate needed both of these, so they are loaded.
	cfg, _ := a.config()
	key, _ := a.key()
	terms, err := cfg.Terms(cfg.Time, cfg.Color, false, protocol.Offline)
	return doctor.Options{
		Key: key, Cert: cert, Listen: cfg.Listen, Interface: cfg.Interface, Discovery: cfg.Discovery,
		Dir: a.home().Dir, JMin: terms.Profile.JMin, Peer: peer,
	}, err
}

func writeFinding(w io.Writer, f doctor.Finding) error {
	const indent = 23
	color := map[doctor.Status]ansi.BasicColor{
		doctor.OK: ansi.Green, doctor.Skipped: ansi.BrightBlack, doctor.Warning: ansi.Yellow, doctor.Problem: ansi.Red,
	}[f.Status]
	text := f.Detail
	if f.Next != "" {
		text += "\n" + strings.Repeat(" ", indent) + "Next: " + f.Next
	}
	status := ansi.NewStyle().ForegroundColor(color).Styled(fmt.Sprintf("%-8s", f.Status))
	_, err := fmt.Fprintf(w, "%s %-13s %s\n", status, f.Check, text)
	return err
}
