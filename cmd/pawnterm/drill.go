package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/lab/drill"
	"pawnterm/net"
)

func drillCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drill",
		Short: "Run honest games and attacks, here or against your own app",
	}
	cmd.AddCommand(drillListCommand(a), drillRunCommand(a))
	return cmd
}

func drillListCommand(a *app) *cobra.Command {
	return a.withJSON("print one JSON object for each drill", &cobra.Command{
		Use:   "list",
		Short: "List the drills",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return printResult(a, drillList(drill.Catalog()), drill.Catalog()...)
		},
	})
}

// cueWait replaces the default of --move-wait when a person follows cues.
const cueWait = 2 * time.Minute

type drillFlags struct {
	all, verbose, cues                     bool
	report, junit, against, pipe, ws, cert string
	seed                                   uint64
	moveWait                               time.Duration
}

func (f *drillFlags) live() bool { return f.against+f.pipe+f.ws != "" }

func drillRunCommand(a *app) *cobra.Command {
	var f drillFlags
	cmd := a.withJSON("print one JSON object for each drill", &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run drills, and compare what happens with what should",
		Long: "Run drills in the simulator, against this program's own honest device and arbiter.\n\n" +
			"With --against, --pipe or --ws, play them against a live peer, which must accept one challenge\n" +
			"after another. A control game comes first, and the run stops if the peer can't close it. With no NAME\n" +
			"every drill follows; those that can't be graded from outside say why.\n" +
			"Exits 0 if every graded drill passes, and 1 if one fails or none could be graded.",
		Example: "  pawnterm drill run late-ack\n  pawnterm drill run --all --report vectors\n" +
			"  pawnterm drill run --against 192.168.1.20:7296 --cues\n  pawnterm drill run --pipe ./my-app-harness --junit drills.xml",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, d := range drill.Catalog() {
				names = append(names, cobra.CompletionWithDesc(d.Name, d.Title))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := f.check(cmd, names); err != nil {
				return usageError(cmd, err)
			}
			if f.cues && !cmd.Flags().Changed("move-wait") {
				f.moveWait = cueWait
			}
			return a.runDrills(cmd, &f, names)
		},
	})
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "run every drill")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "tell each drill's story, in place of a table")
	flags.StringVar(&f.report, "report", "", "save each drill's signed games and verdicts in `DIR`")
	flags.StringVar(&f.against, "against", "", "play against `PEER`, a name on the LAN, host[:port] or ws://host:port")
	flags.StringVar(&f.pipe, "pipe", "", "play against the peer on the stdin and stdout of `CMD`, started anew for each drill")
	flags.StringVar(&f.ws, "ws", "", "listen on `ADDR`, and play against the peer that opens a WebSocket to it")
	flags.StringVar(&f.cert, "cert", "", "play under the certificate in `FILE`, and so with this device's key")
	a.addTrustFlag(cmd)
	flags.BoolVar(&f.cues, "cues", false, "say what to do on the peer, and so also grade the drills that need its user")
	flags.StringVar(&f.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	flags.Uint64Var(&f.seed, "seed", 1, "the simulator's keys, nonces and timing come from `N`")
	flags.DurationVar(&f.moveWait, "move-wait", 5*time.Second, "how long a live peer gets for a move; with --cues, 2m")
	return cmd
}

func (f *drillFlags) check(cmd *cobra.Command, names []string) error {
	for _, flag := range []string{"against", "pipe", "ws", "cert", "report", "junit"} {
		if given := cmd.Flags().Lookup(flag); given.Changed && given.Value.String() == "" {
			return fmt.Errorf("--%s is empty", flag)
		}
	}
	switch {
	case f.against != "" && f.pipe != "", f.ws != "" && f.against+f.pipe != "":
		return errors.New("--against, --pipe and --ws exclude each other")
	case net.IsWebSocket(f.ws):
		return errors.New("--ws takes an address to listen on, such as :7296; to dial, give --against " + f.ws)
	case f.all && len(names) > 0:
		return errors.New("--all takes no NAME")
	case !f.all && !f.live() && len(names) == 0:
		return errors.New("name a drill from `pawnterm drill list`, or give --all")
	case !f.live() && (f.cues || f.cert != "" || cmd.Flags().Changed("trust")):
		return errors.New("--cues, --cert and --trust need a live peer: give --against, --pipe or --ws")
	case f.moveWait <= 0:
		return fmt.Errorf("--move-wait is %s, and must be above 0", f.moveWait)
	}
	return nil
}

func findDrills(names []string) (drills []drill.Drill, _ error) {
	if len(names) == 0 {
		return drill.Catalog(), nil
	}
	for _, name := range names {
		d, err := drill.FindIn(drill.Catalog(), name)
		if err != nil {
			return nil, badInput(withHint(err, "`pawnterm drill list` names them all."))
		}
		drills = append(drills, d)
	}
	return drills, nil
}
