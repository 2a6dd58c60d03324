package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
)

const (
	drillNameCells = 23
	drillTextCells = 80
)

func writeDrillList(w io.Writer, drills []drill.Drill) error {
	var out strings.Builder
	for i, d := range drills {
		if i == 0 || d.Group != drills[i-1].Group {
			fmt.Fprintf(&out, "%s\n", bold.Render(d.Group))
		}
		mark := ' '
		if d.NotLive == "" {
			mark = '*'
		}
		fmt.Fprintf(&out, "  %-*s%c %s\n", drillNameCells, d.Name, mark, d.Title)
	}
	out.WriteString("\n* can also grade a live peer: pawnterm drill run --against PEER\n")
	_, err := styled(w).WriteString(out.String())
	return err
}

// drillOutput prints results as they come, and counts them.
type drillOutput struct {
	w                       io.Writer
	json, stories           bool
	passed, failed, skipped int
}

func (a *app) newDrillOutput(f *drillFlags, stories bool) *drillOutput {
	if f.json {
		return &drillOutput{w: a.stdout, json: true}
	}
	return &drillOutput{w: styled(a.stdout), stories: stories}
}

func (o *drillOutput) write(d drill.Drill, r drill.Result) error {
	grade, style, tally := "FAIL", bad, &o.failed
	switch {
	case r.Skipped:
		grade, style, tally = "skip", faint, &o.skipped
	case r.Pass:
		grade, style, tally = "pass", good, &o.passed
	}
	if *tally++; o.json {
		return writeJSONLine(o.w, r)
	}
	grade = style.Render(grade)
	text := fmt.Sprintf("%s  %-*s%s\n", grade, drillNameCells, d.Name, protocol.Printable(r.Observed, maxLineCells))
	if o.stories && !r.Skipped {
		text = drillStory(d, r, grade)
	} else if !r.Pass && !r.Skipped {
		text += fmt.Sprintf("      %*s%s\n", drillNameCells, "expected: ", r.Expected)
	}
	_, err := io.WriteString(o.w, text)
	return err
}

func drillStory(d drill.Drill, r drill.Result, grade string) string {
	const labelCells = 12
	var out strings.Builder
	paragraph := func(label, text string) {
		wrapped := lipgloss.Wrap(protocol.Printable(text, maxLineCells), drillTextCells-labelCells, "")
		fmt.Fprintf(&out, "  %s%s\n", padded(faint.Render(label), labelCells-2), strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", labelCells)))
	}
	fmt.Fprintf(&out, "%s  %s: %s\n", grade, bold.Render(d.Name), d.Title)
	paragraph("Trick", d.Trick)
	for _, line := range r.Story {
		paragraph(fmt.Sprintf("%6.1f s", line.At.Duration().Seconds()), line.Text)
	}
	paragraph("Why", d.Why)
	paragraph("Expected", r.Expected)
	paragraph("Observed", r.Observed)
	return out.String() + "\n"
}

func (o *drillOutput) summarize() error {
	if !o.json {
		summary := fmt.Sprintf("%d passed, %d failed", o.passed, o.failed)
		if o.skipped > 0 {
			summary += fmt.Sprintf(", %d not graded", o.skipped)
		}
		if _, err := fmt.Fprintln(o.w, summary); err != nil {
			return err
		}
	}
	switch {
	case o.failed > 0:
		return exitError{code: exitFailed}
	case o.passed == 0:
		return errors.New("no drill could be graded")
	}
	return nil
}

// saveDrill writes NAME.report.json and NAME.expected.json for each game, and
// the arbiter's key, as --trust takes it, to trust.txt.
func saveDrill(dir string, r drill.Result) (err error) {
	if dir == "" {
		return nil
	}
	save := func(name string, data []byte) { err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), data, 0o666)) }
	for i, g := range r.Games {
		name := r.Name
		if len(r.Games) > 1 {
			name = fmt.Sprintf("%s-%d", name, i+1)
		}
		var line bytes.Buffer
		verdict, unreadable := g.Verdict()
		err = cmp.Or(err, unreadable, writeJSONLine(&line, verdict))
		save(name+".report.json", append(g.Report.JSON(), '\n'))
		save(name+".expected.json", line.Bytes())
		for id, key := range g.Issuers {
			save("trust.txt", fmt.Appendf(nil, "%d:%x\n", id, key[:]))
		}
	}
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}
