package main

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
)

const (
	drillNameCells = 25
	drillTextCells = 80
	// ourRuleMark follows the name of a drill that tests a rule of pawnterm's own.
	ourRuleMark = " +"
)

func drillList(drills []drill.Drill) string {
	var out strings.Builder
	for i, d := range drills {
		if i == 0 || d.Group != drills[i-1].Group {
			fmt.Fprintf(&out, "%s\n", bold.Render(d.Group))
		}
		mark := " "
		switch {
		case d.NeedsCues:
			mark = "c"
		case d.NotLive == "":
			mark = "*"
		}
		out.WriteString(besideLabel(fmt.Sprintf("  %-*s%s ", drillNameCells-2, d.Name, mark), d.Title))
	}
	out.WriteString("\n* can also grade a live peer: pawnterm drill run --against PEER\nc can do so with --cues\n")
	return out.String()
}

// besideLabel wraps text, which may be the peer's, with a hanging indent.
func besideLabel(label, text string) string {
	cells := lipgloss.Width(label)
	wrapped := lipgloss.Wrap(protocol.Printable(text, maxLineCells), drillTextCells-cells, "")
	return label + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", cells)) + "\n"
}

// drillTable prints each graded drill as it ends, and all that were skipped at the end.
type drillTable struct {
	stories bool
	group   string
}

func (t *drillTable) row(g gradedDrill) string {
	grade := bad.Render("FAIL")
	switch {
	case g.Skipped:
		return ""
	case g.Pass:
		grade = good.Render("pass")
	}
	if t.stories {
		return drillStory(g, grade)
	}
	text, name := "", g.Name
	if g.drill.Group != t.group {
		t.group, text = g.drill.Group, bold.Render(g.drill.Group)+"\n"
	}
	if g.drill.OurRule {
		name += ourRuleMark
	}
	text += besideLabel(fmt.Sprintf("%s  %-*s", grade, drillNameCells, name), g.Observed)
	if !g.Pass {
		text += besideLabel(faint.Render(fmt.Sprintf("      %*s", drillNameCells, "expected: ")), g.Expected)
	}
	return text
}

func drillStory(g gradedDrill, grade string) string {
	const labelCells = 10
	paragraph := func(label, text string) string {
		return besideLabel("  "+padded(faint.Render(label), labelCells), text)
	}
	text, plan := besideLabel(fmt.Sprintf("%s  %s: ", grade, bold.Render(g.Name)), g.drill.Title), "Trick"
	if g.drill.Honest {
		plan = "Plan"
	}
	text += paragraph(plan, g.drill.Trick)
	for _, line := range g.Story {
		text += paragraph(fmt.Sprintf("%6.1f s", line.At.Duration().Seconds()), line.Text)
	}
	if text += paragraph("Why", g.drill.Why); g.drill.OurRule {
		text += paragraph("Rule", "pawnterm's own; PawnTown does not ask for it.")
	}
	return text + paragraph("Expected", g.Expected) + paragraph("Observed", g.Observed) + "\n"
}

// footer folds the skipped drills by their reason, and gives the score.
func (t *drillTable) footer(all []gradedDrill) string {
	var reasons []string
	names := map[string][]string{}
	for _, g := range all {
		if !g.Skipped {
			continue
		}
		if names[g.Observed] = append(names[g.Observed], g.Name); len(names[g.Observed]) == 1 {
			reasons = append(reasons, g.Observed)
		}
	}
	var out strings.Builder
	if len(reasons) > 0 {
		out.WriteString(bold.Render("Not graded") + "\n")
	}
	for _, reason := range reasons {
		const mostNamed = 3
		text := reason
		if len(names[reason]) <= mostNamed {
			text = strings.Join(names[reason], ", ") + ": " + reason
		}
		out.WriteString(besideLabel(faint.Render(fmt.Sprintf("%4d  ", len(names[reason]))), text))
	}
	if !t.stories && len(all) > 0 {
		out.WriteString("\n")
		if slices.ContainsFunc(all, func(g gradedDrill) bool { return g.drill.OurRule && !g.Skipped }) {
			out.WriteString(faint.Render(strings.TrimSpace(ourRuleMark)+" tests a rule of pawnterm's own, which PawnTown does not ask for") + "\n")
		}
	}
	return out.String() + scoreOf(all).String() + "\n"
}

type drillScore struct{ passed, failed, failedOurs, skipped int }

func scoreOf(all []gradedDrill) (score drillScore) {
	for _, g := range all {
		switch {
		case g.Skipped:
			score.skipped++
		case g.Pass:
			score.passed++
		case g.drill.OurRule:
			score.failedOurs++
			fallthrough
		default:
			score.failed++
		}
	}
	return score
}

func (s drillScore) String() string {
	text := fmt.Sprintf("%d passed, %d failed", s.passed, s.failed)
	if s.failedOurs > 0 {
		text += fmt.Sprintf(" (%d on pawnterm's own rules)", s.failedOurs)
	}
	if s.skipped > 0 {
		text += fmt.Sprintf(", %d not graded", s.skipped)
	}
	return text
}
