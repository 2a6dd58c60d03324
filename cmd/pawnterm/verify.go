package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/files/gamefile"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func verifyCommand(a *app) *cobra.Command {
	v := verification{app: a}
	cmd := a.withJSON("print one JSON object for each game", &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check signed games and print their verdicts",
		Long: "Check every signature of each game, replay it, and print the verdict.\n\n" +
			"A file holds reports (JSON, one or many) or compact games. - is standard input, and a folder is its files.\n" +
			"The exit code is 0 if all verified, 1 if something was rejected, and 2 if something could not be read.",
		Example: "  pawnterm export last --format report | pawnterm verify -\n  pawnterm verify --explain game.json",
		Args:    cobra.MinimumNArgs(1),
	})
	a.addTrustFlag(cmd)
	cmd.Flags().BoolVar(&v.explain, "explain", false, "show the replay record by record")
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if v.issuers, err = a.trustedIssuers(); err != nil {
			return err
		}
		return v.run(gamefile.Find(paths, a.stdin))
	}
	return cmd
}

type verification struct {
	app     *app
	issuers protocol.Issuers
	explain bool
}

// A checkedGame is all that is kept of a game while it waits for its turn to be printed.
type checkedGame struct {
	output []byte
	err    error
	code   exitCode
	size   int
}

// collectLazily is for jobs that keep little and discard much. By default the
// collector would run after every few games.
func collectLazily() {
	debug.SetGCPercent(600)
	debug.SetMemoryLimit(256 << 20)
}

func (v verification) run(inputs *gamefile.Inputs) error {
	collectLazily()
	bar := v.app.startProgress("Verifying", int(inputs.Size))
	defer bar.clear()

	var games [exitBadInput + 1]int // by exit code
	var worst exitCode
	for checked := range gamefile.Map(inputs.Items(), v.check) {
		if checked.err != nil {
			bar.warn(checked.err)
		} else if _, err := bar.Write(checked.output); err != nil {
			return err
		}
		games[checked.code]++
		worst = max(worst, checked.code)
		bar.advanceBytes(checked.size)
	}
	if !v.app.json && games[0]+games[exitFailed]+games[exitBadInput] > 1 {
		fmt.Fprintf(bar, "%d verified, %d with something rejected, %d unreadable\n", games[0], games[exitFailed], games[exitBadInput])
	}
	return exitWith(worst)
}

// verdictLine is a line of `verify --json`.
type verdictLine struct {
	game.Verdict
	Steps []explainedStep `json:"steps,omitzero"`
}

func (v verification) check(item gamefile.Item) checkedGame {
	checked := checkedGame{size: len(item.Data)}
	g, err := item.Replay(v.issuers)
	if err != nil {
		checked.err, checked.code = err, exitBadInput
		if errors.Is(err, protocol.ErrSignature) {
			checked.code = exitFailed
		}
		if errors.Is(err, fs.ErrNotExist) && looksLikeGame(item.File) {
			checked.err = withHint(err, "For a stored game: pawnterm export "+item.File+" --format report | pawnterm verify -")
		}
		return checked
	}
	line := verdictLine{Verdict: g.Verdict()}
	if len(line.Rejected) > 0 {
		checked.code = exitFailed
	}
	if v.explain {
		line.Steps = explainSteps(g)
	}
	var out bytes.Buffer
	if v.app.json {
		checked.err = writeJSONLine(&out, line)
	} else {
		writeVerdict(&out, item.Where(), g, line)
	}
	checked.output = out.Bytes()
	return checked
}

// looksLikeGame reports whether a FILE was more likely meant as a GAME.
func looksLikeGame(path string) bool {
	path = strings.ToLower(path)
	return path == "last" || path != "" && strings.Trim(path, "0123456789abcdef") == ""
}
