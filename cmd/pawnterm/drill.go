package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/lab/drill"
)

func drillCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drill",
		Short: "Run attacks on the protocol, here or against your own app",
	}
	cmd.AddCommand(drillListCommand(a), drillRunCommand(a))
	return cmd
}

func drillListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the drills",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !asJSON {
				return writeDrillList(a.stdout, drill.All())
			}
			for _, d := range drill.All() {
				if err := writeJSONLine(a.stdout, d); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each drill")
	return cmd
}

type drillFlags struct {
	all, json, verbose    bool
	report, against, pipe string
	seed                  uint64
	moveWait              time.Duration
}

func (f *drillFlags) live() bool { return f.against != "" || f.pipe != "" }

func drillRunCommand(a *app) *cobra.Command {
	var f drillFlags
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run drills, and compare what happens with what should",
		Long: "Run drills in the simulator, against this program's own honest device and arbiter.\n\n" +
			"With --against or --pipe, play them against a live peer, which must accept one challenge after\n" +
			"another. With no NAME that is every drill; those that can't be graded from outside say why.\n" +
			"Exits 0 if every graded drill passes, and 1 if one fails or none could be graded.",
		Example: "  pawnterm drill run late-ack\n  pawnterm drill run --all --report vectors\n" +
			"  pawnterm drill run --against 192.168.1.20:7296 --json\n  pawnterm drill run --pipe ./my-app-harness",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, d := range drill.All() {
				names = append(names, cobra.CompletionWithDesc(d.Name, d.Title))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := f.check(cmd, names); err != nil {
				return usageError(cmd, err)
			}
			return a.runDrills(cmd, &f, names)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "run every drill")
	flags.BoolVar(&f.json, "json", false, "print one JSON object for each drill")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "tell each drill's story, in place of a table")
	flags.StringVar(&f.report, "report", "", "save each drill's signed games and verdicts in `DIR`")
	flags.StringVar(&f.against, "against", "", "play against `PEER`, a name on the LAN or host[:port]")
	flags.StringVar(&f.pipe, "pipe", "", "play against the peer on the stdin and stdout of `CMD`, started anew for each drill")
	flags.Uint64Var(&f.seed, "seed", 1, "the simulator's keys, nonces and timing come from `N`")
	flags.DurationVar(&f.moveWait, "move-wait", 5*time.Second, "how long a live peer gets for a move, before the drills that need moves are skipped")
	return cmd
}

func (f *drillFlags) check(cmd *cobra.Command, names []string) error {
	for _, flag := range []string{"against", "pipe", "report"} {
		if given := cmd.Flags().Lookup(flag); given.Changed && given.Value.String() == "" {
			return fmt.Errorf("--%s is empty", flag)
		}
	}
	switch {
	case f.against != "" && f.pipe != "":
		return errors.New("--against and --pipe exclude each other")
	case f.all && len(names) > 0:
		return errors.New("--all takes no NAME")
	case !f.all && !f.live() && len(names) == 0:
		return errors.New("name a drill from `pawnterm drill list`, or give --all")
	case f.moveWait <= 0:
		return fmt.Errorf("--move-wait is %s, and must be above 0", f.moveWait)
	}
	return nil
}

func findDrills(names []string) (drills []drill.Drill, _ error) {
	if len(names) == 0 {
		return drill.All(), nil
	}
	for _, name := range names {
		d, err := drill.Find(name)
		if err != nil {
			return nil, badInput(withHint(err, "`pawnterm drill list` names them all."))
		}
		drills = append(drills, d)
	}
	return drills, nil
}

func (a *app) runDrills(cmd *cobra.Command, f *drillFlags, names []string) error {
	drills, err := findDrills(names)
	if err != nil {
		return err
	}
	if f.report != "" {
		if err := os.MkdirAll(f.report, 0o777); err != nil {
			return badInput(fmt.Errorf("--report: %w", err))
		}
	}
	run := func(d drill.Drill) (drill.Result, error) { return d.Start(f.seed).Finish(), nil }
	if f.live() {
		ctx, stop := untilSignal(cmd)
		defer stop()
		peer, err := a.sparWith(ctx, f)
		if err != nil {
			return err
		}
		run = peer.Run
	}
	out := a.newDrillOutput(f, f.verbose || len(names) > 0 && !f.live())
	for _, d := range drills {
		result, stopped := run(d)
		if err := cmp.Or(out.write(d, result), saveDrill(f.report, result)); err != nil {
			return err
		}
		if errors.Is(stopped, context.Canceled) {
			return errors.New("the drills were interrupted")
		}
		if stopped != nil {
			return withHint(fmt.Errorf("the drills stopped at %s: %w", d.Name, stopped),
				"The peer must accept one challenge after another, as `pawnterm play --accept --games 99 --engine builtin` does.")
		}
	}
	return out.summarize()
}
