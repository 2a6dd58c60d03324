package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/files/pgn"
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
		var e exporter
		if e.encode, err = a.exportFormat(format); err != nil {
			return usageError(cmd, err)
		}
		if annotate && !strings.EqualFold(format, "pgn") {
			return usageError(cmd, errors.New("--annotate needs --format pgn"))
		}
		if annotate {
			analyst, err := a.startAnalyst(cmd.Context())
			if err != nil {
				return err
			}
			e.encode = pgnEncoder(annotator(cmd.Context(), analyst))
		}
		if e.issuers, err = a.trustedIssuers(); err != nil {
			return err
		}
		if e.games, err = a.storeToRead(); err != nil {
			return err
		}
		return e.run(a, names)
	}
	return cmd
}

// An encoder may return both a game and an error, when the game lacks something.
type encoder func(store.Holding, store.Listed, protocol.Issuers) ([]byte, error)

func (a *app) exportFormat(name string) (encoder, error) {
	switch strings.ToLower(name) {
	case "pgn":
		return pgnEncoder(func(*game.Game) (pgn.Annotations, error) { return pgn.Annotations{}, nil }), nil
	case "report":
		return encodeReport, nil
	case "compact":
		if isTerminal(a.stdout) {
			return nil, errors.New("a compact game is binary; send it to a file, with > game.bin")
		}
		return encodeCompact, nil
	}
	return nil, fmt.Errorf("--format: %q is not a choice; write pgn, report or compact", name)
}

type exporter struct {
	games   *store.Store
	issuers protocol.Issuers
	encode  encoder
}

// exportJob is a game to export, then also its bytes.
type exportJob struct {
	listed store.Listed
	output []byte
	err    error
}

func (e exporter) run(a *app, names []string) error {
	jobs, count, err := e.choose(names)
	if err != nil {
		return err
	}
	collectLazily()
	bar := a.startProgress("Exporting", count)
	defer bar.clear()
	out := bar.buffered()
	var failure error
	for job := range gamefile.Map(jobs, e.export) {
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

func (e exporter) export(job exportJob) exportJob {
	if job.err != nil {
		return job
	}
	held, err := e.games.Holding(job.listed.Game)
	if err == nil {
		job.output, err = e.encode(held, job.listed, e.issuers)
	}
	if err != nil {
		job.err = fmt.Errorf("game %s: %w", job.listed.Game, err)
	}
	return job
}

func encodeReport(held store.Holding, _ store.Listed, issuers protocol.Issuers) ([]byte, error) {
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

// pgnEncoder writes a game also when it can't be annotated.
func pgnEncoder(annotate func(*game.Game) (pgn.Annotations, error)) encoder {
	return func(held store.Holding, listed store.Listed, issuers protocol.Issuers) ([]byte, error) {
		g, fault := verifiedPart(held, issuers)
		if g == nil {
			return nil, fault
		}
		var date time.Time // nothing that is signed says when an imported game was played
		if listed.PlayedHere() {
			date = listed.Added
		}
		annotations, err := annotate(g)
		if err != nil {
			fault = errors.Join(fault, fmt.Errorf("exported without annotations: %w", err))
		}
		var text bytes.Buffer
		if err := pgn.WriteAnnotated(&text, g, date, annotations); err != nil {
			return nil, err
		}
		return text.Bytes(), fault
	}
}

func encodeCompact(held store.Holding, _ store.Listed, issuers protocol.Issuers) ([]byte, error) {
	g, fault := verifiedPart(held, issuers)
	if g == nil {
		return nil, fault
	}
	return g.Compact(), fault
}

func verifiedPart(held store.Holding, issuers protocol.Issuers) (*game.Game, error) {
	g, err := held.Verify(issuers)
	if g != nil && err != nil {
		err = withHint(err, "Only the part that verifies was exported. --format report writes all that is stored.")
	}
	return g, err
}
