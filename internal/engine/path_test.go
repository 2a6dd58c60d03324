//go:build unix

package engine

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPathsAsPeopleTypeThem(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Chdir(home)
	if err := os.WriteFile("my fish", nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string][]string{
		"~/my fish":            {home + "/my fish"},
		`"~/my fish" ~/net ~x`: {home + "/my fish", home + "/net", "~x"},
	} {
		if got := words(command); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", command, got)
		}
	}
	if _, err := startProcess(`"my fish"`); err == nil || !strings.Contains(err.Error(), "write ./my fish") {
		t.Errorf("got %v", err)
	}
}
