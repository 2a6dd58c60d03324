// Package testenv lets a test say what it needs beyond Go.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless ok. With PAWNTERM_TEST_ALL=1, as in CI, it fails
// instead, so that a missing tool can't pass for a green run.
func Need(t testing.TB, ok bool, what string) {
	t.Helper()
	switch {
	case ok:
	case os.Getenv("PAWNTERM_TEST_ALL") == "1":
		t.Fatalf("needs %s", what)
	default:
		t.Skipf("needs %s", what)
	}
}

// Program returns the path of a program that the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	// Debian keeps chess programs and network tools off a user's PATH.
	for _, dir := range []string{"", "/usr/games/", "/usr/sbin/"} {
		if path, err := exec.LookPath(dir + name); err == nil {
			return path
		}
	}
	Need(t, false, "the program "+name)
	return ""
}
