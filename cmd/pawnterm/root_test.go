package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(string(manual), "\n### ")
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		for _, sub := range cmd.Commands() {
			check(sub)
		}
		if cmd.Hidden || cmd.HasSubCommands() && cmd.HasParent() {
			return
		}
		heading := regexp.MustCompile("^.*`" + cmd.CommandPath() + "(`| [^a-z])")
		i := slices.IndexFunc(sections, heading.MatchString)
		if i < 0 {
			t.Errorf("docs/commands.md has no heading for %s", cmd.CommandPath())
			return
		}
		text := sections[i]
		if !cmd.HasParent() {
			text += sections[0]
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !regexp.MustCompile("--"+flag.Name+"[ `]").MatchString(text) {
				t.Errorf("docs/commands.md lacks %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
	check(newRoot(newApp()))
}
