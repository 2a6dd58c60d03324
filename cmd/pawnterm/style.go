package main

import (
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/charmbracelet/colorprofile"

	"pawnterm/cmd/pawnterm/console"
)

// The styles of command output. Text that has them is written through styled.
var (
	bold   = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
	good   = lipgloss.NewStyle().Foreground(lipgloss.Green)
	warn   = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	bad    = lipgloss.NewStyle().Foreground(lipgloss.Red)
	broken = bad.Bold(true)
)

// padded fills a column of so many cells, for rows that are printed as they come. Longer text is not cut.
func padded(text string, cells int) string {
	return lipgloss.PlaceHorizontal(cells, lipgloss.Left, text)
}

// columns lays out rows in columns that are as wide as their text.
func columns(rows [][]string, styleOf func(row, column int) lipgloss.Style) string {
	laidOut := table.New().Border(lipgloss.Border{}).BorderTop(false).BorderBottom(false).Rows(rows...).
		StyleFunc(func(row, column int) lipgloss.Style { return styleOf(row, column).PaddingRight(2) })
	return withoutTrailingSpaces(laidOut.String())
}

func withoutTrailingSpaces(lines string) string {
	var text strings.Builder
	for line := range strings.Lines(lines) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

func boldHeading(row, _ int) lipgloss.Style { return lipgloss.NewStyle().Bold(row == 0) }

func faintLabels(_, column int) lipgloss.Style { return lipgloss.NewStyle().Faint(column == 0) }

// styled reduces the styles that are written to w to those that it can show.
func styled(w io.Writer) *colorprofile.Writer {
	out := colorprofile.NewWriter(w, os.Environ())
	if file, ok := w.(*os.File); ok && !console.EnableEscapes(file) {
		out.Profile = colorprofile.NoTTY
	}
	return out
}
