package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"

	"pawnterm/protocol"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Story   string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// saveJUnit writes the results for a CI server. A run that stopped early gets a case with that error.
func saveJUnit(path string, all []gradedDrill, stopped error) error {
	if path == "" {
		return nil
	}
	score := scoreOf(all)
	suite := junitSuite{Name: "pawnterm drills", Failures: score.failed, Skipped: score.skipped}
	for _, g := range all {
		c := junitCase{Name: g.Name, Class: g.drill.Group, Seconds: fmt.Sprintf("%.3f", g.took.Seconds())}
		if g.drill.OurRule {
			c.Class += " (pawnterm's own rules)"
		}
		switch note := (&junitNote{Message: protocol.Printable(g.Observed, maxLineCells)}); {
		case g.Skipped:
			c.Skipped = note
		case !g.Pass:
			c.Failure, note.Details = note, fmt.Sprintf("%s\nExpected: %s\nObserved: %s", g.drill.Trick, g.Expected, note.Message)
		}
		var story strings.Builder
		for _, line := range g.Story {
			fmt.Fprintf(&story, "%.1f s: %s\n", line.At.Duration().Seconds(), protocol.Printable(line.Text, maxLineCells))
		}
		c.Story = story.String()
		suite.Cases = append(suite.Cases, c)
	}
	if stopped != nil {
		suite.Errors = 1
		suite.Cases = append(suite.Cases, junitCase{Name: "run", Class: suite.Name, Seconds: "0", Error: &junitNote{Message: protocol.Printable(stopped.Error(), maxLineCells)}})
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(nil, "%s%s\n", xml.Header, text), 0o666)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}
