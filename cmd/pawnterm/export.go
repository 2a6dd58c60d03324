package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func exportCommand(a *app) *cobra.Command {
	var all, annotate bool
	var format string
	cmd := &cobra.Command{
		Use:   "export {GAME... | --all}",
		Short: "Write stored games to standard output",
		Long: "Write stored games to standard output. GAME is an id, the start of one, or last.\n\n" +
			"pgn is for other chess programs. A report is a line of JSON with every signature.\n" +
			"A compact game is binary and much smaller, and proves the same verdict.",
		Example: "  pawnterm export last > game.pgn\n  pawnterm export last --annotate\n  pawnterm export --all --format report > games.jsonl",
		Args: func(cmd *cobra.Command, names []string) error {
			if all {
				return cobra.NoArgs(cmd, names)
			}
			return cobra.MinimumNArgs(1)(cmd, names)
		},
	}
	a.addTrustFlag(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "export every game, oldest first")
	cmd.Flags().StringVar(&format, "format", "pgn", "the `FORMAT`: pgn, report or compact")
	cmd.Flags().BoolVar(&annotate, "annotate", false, "add an engine's marks, better lines and evaluations to the PGN")
	a.addReviewFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) (err error) {
		e := exporter{format: strings.ToLower(format)}
		switch {
		case !slices.Contains([]string{"pgn", "report", "compact"}, e.format):
			return usageError(cmd, fmt.Errorf("--format: %q is not a choice; write pgn, report or compact", format))
		case e.format == "compact" && isTerminal(a.stdout):
			return usageError(cmd, errors.New("a compact game is binary; send it to a file, with > game.bin"))
		case annotate && e.format != "pgn":
			return usageError(cmd, errors.New("--annotate needs --format pgn"))
		case annotate:
			if e.analyst, err = a.startAnalyst(cmd.Context()); err != nil {
				return err
			}
		}
		if e.issuers, err = a.trustedIssuers(); err != nil {
			return err
		}
		if e.games, err = a.storeToRead(); err != nil {
			return err
		}
		return e.run(cmd.Context(), a, names)
	}
	return cmd
}

type exporter struct {
	games   *store.Store
	issuers protocol.Issuers
	format  string
	analyst *review.Analyst // nil without --annotate
}

// exportJob is a game to export, then also its bytes.
type exportJob struct {
	listed store.Listed
	output []byte
	err    error
}

func (e exporter) run(ctx context.Context, a *app, names []string) error {
	jobs, count, err := e.choose(names)
	if err != nil {
		return err
	}
	collectLazily()
	bar := a.startProgress("Exporting", count)
	defer bar.clear()
	out := bar.buffered()
	var failure error
	for job := range gamefile.Map(jobs, func(job exportJob) exportJob { return e.export(ctx, job) }) {
		if _, err := out.Write(job.output); err != nil {
			return err
		}
		if job.err != nil {
			bar.warn(job.err)
			failure = exitWith(exitFailed)
		}
		bar.advance(1)
	}
	return errors.Join(out.Flush(), failure)
}

// choose finds every named game before any is written. No name means all games.
func (e exporter) choose(names []string) (jobs iter.Seq[exportJob], count int, err error) {
	if len(names) == 0 {
		count, err = e.games.Count()
		return func(yield func(exportJob) bool) {
			for listed, err := range e.games.Games(0) {
				if !yield(exportJob{listed: listed, err: err}) {
					return
				}
			}
		}, count, err
	}
	named := make([]exportJob, len(names))
	for i, name := range names {
		if named[i].listed, err = e.games.Find(name); err != nil {
			return nil, 0, err
		}
	}
	return slices.Values(named), len(named), nil
}

func (e exporter) export(ctx context.Context, job exportJob) exportJob {
	if job.err != nil {
		return job
	}
	if job.output, job.err = e.encode(ctx, job.listed); job.err != nil {
		job.err = fmt.Errorf("game %s: %w", job.listed.Game, job.err)
	}
	return job
}

// encode may return both a game and an error, when the game lacks something.
func (e exporter) encode(ctx context.Context, listed store.Listed) ([]byte, error) {
	held, err := e.games.Holding(listed.Game)
	if err != nil {
		return nil, err
	}
	if e.format == "report" {
		return encodeReport(held, e.issuers)
	}
	g, fault := held.Verify(e.issuers)
	if g == nil {
		return nil, fault
	}
	if fault != nil {
		fault = withHint(fault, "Only the part that verifies was exported. --format report writes all that is stored.")
	}
	if e.format == "compact" {
		return g.Compact(), fault
	}
	var date time.Time // nothing that is signed says when an imported game was played
	if listed.PlayedHere() {
		date = listed.Added
	}
	annotations, err := e.annotate(ctx, g)
	if err != nil {
		fault = errors.Join(fault, fmt.Errorf("exported without annotations: %w", err))
	}
	return pgn.Annotated(g, date, annotations), fault
}

func (e exporter) annotate(ctx context.Context, g *game.Game) (pgn.Annotations, error) {
	if e.analyst == nil {
		return pgn.Annotations{}, nil
	}
	if g.State().Phase != game.Ended {
		return pgn.Annotations{}, errors.New("a game that could go on gets no help from an engine")
	}
	r, err := e.analyst.Review(ctx, g.State().Position.Line(), nil)
	if err != nil {
		return pgn.Annotations{}, err
	}
	return r.Annotations(), nil
}

func encodeReport(held store.Holding, issuers protocol.Issuers) ([]byte, error) {
	const nextStep = "Export it with --format compact or pgn, or import a report of it."
	report, whole, err := held.Signed(issuers)
	switch {
	case err != nil:
		return nil, err
	case whole:
		if _, err = held.Verify(issuers); err != nil {
			err = withHint(err, "The report has all that is stored, and `import` may refuse it. --format compact writes the part that verifies.")
		}
	case len(report.Records[protocol.White])+len(report.Records[protocol.Black]) == 0:
		return nil, withHint(errors.New("it came in compact form, without the signatures that a report needs"), nextStep)
	default:
		err = withHint(errors.New("its report leaves out the records that came in compact form"), nextStep)
	}
	text := report.JSON()
	_, unreadable := protocol.ParseReport(text)
	return append(text, '\n'), cmp.Or(err, unreadable)
}
