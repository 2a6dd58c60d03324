package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/lab/conformance"
	"pawnterm/protocol"
)

func conformanceCommand(a *app) *cobra.Command {
	return a.withJSON("print one JSON object for each section", &cobra.Command{
		Use:   "conformance DIR",
		Short: "Check this program against PawnTown's vectors",
		Long: "Check this program against a folder with PawnTown's core.json and movecode.json.\n\n" +
			"Every value is rebuilt from the seeds and compared. Exits 0 if all agree, 1 if\n" +
			"one differs or is missing, and 2 if a file can't be read.",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.checkConformance(args[0]) },
	})
}

func (a *app) checkConformance(dir string) error {
	sections, err := conformance.Check(os.DirFS(dir))
	if err != nil {
		return badInput(withHint(fmt.Errorf("in %s: %w", dir, err),
			"Name the folder that holds core.json and movecode.json, from github.com/PawnTown/pawnshake."))
	}
	var failed []string
	for _, section := range sections {
		if err := printResult(a, sectionText(section), section); err != nil {
			return err
		}
		if !section.Pass {
			failed = append(failed, section.Name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("the vectors and pawnterm disagree in: %s", strings.Join(failed, ", "))
	}
	return nil
}

func sectionText(s conformance.Section) string {
	const maxCells = 300
	var out strings.Builder
	if s.Pass {
		fmt.Fprintf(&out, "ok    %-9s %4d values\n", s.Name, s.Values)
	} else {
		fmt.Fprintf(&out, "FAIL  %s\n", s.Name)
	}
	for _, problem := range s.Problems {
		fmt.Fprintf(&out, "        %s\n", protocol.Printable(problem.Path+": "+problem.Cause, maxCells))
	}
	// A section that stopped early has values that it knows but did not reach.
	if s.Pass && len(s.Unknown) > 0 {
		fmt.Fprintf(&out, "        %d not checked: %s\n", len(s.Unknown), protocol.Printable(strings.Join(s.Unknown, ", "), maxCells))
	}
	return out.String()
}
