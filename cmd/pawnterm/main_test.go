package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pawnterm": main})
}

// scriptCommands are the commands that test files add to the scripts' language.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"exits": exits,
}

// TestScripts runs testdata/script/*.txtar. Each has its own home, stays on
// loopback with discovery off, and finds the repository in $REPO.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("PAWNTERM_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("PAWNTERM_LISTEN", "127.0.0.1:0")
			env.Setenv("PAWNTERM_DISCOVERY", "false")
			// The race detector would otherwise sleep for a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// exits is exec with an exact exit code: exits 2 pawnterm verify missing.json
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if want := "exit status " + args[0]; got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}
