//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

func TestDemoAsASpeaker(t *testing.T) {
	home := t.TempDir()
	env := []string{"HOME=" + home, "PAWNTERM_HOME=" + home, "XDG_DATA_HOME=" + home, "XDG_CONFIG_HOME=" + home, "TMPDIR=" + home}
	cmd := exec.Command(ptytest.Binary(t), "demo")
	cmd.Dir = home
	s := ptytest.Run(t, cmd, ptytest.Options{Width: 100, Height: 30, Env: env})
	s.WaitFor("A fair game", "ada's device", "bo's device", "q quit")
	s.Type(ptytest.Right + ptytest.Right + ptytest.Right + "p")
	s.WaitFor("PAUSED", "MOVE e4")
	s.Type("p +++areplacing")
	s.WaitFor("1 of 1", "Replacing a move")
	s.Type(ptytest.Enter)
	s.WaitFor("Record 5: Bb5", "Record 5 again: Na3", "the cheat loses by fork")
	s.Resize(200, 55)
	s.WaitFor("Verdict    the cheat loses by fork", "FORKED", "on the wire")
	s.Type("q")
	s.WaitExit(0)
	s.WaitRestored()
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
		t.Errorf("it left %v in the home (%v)", left, err)
	}
}

func TestTheTalkOnAClicker(t *testing.T) {
	const pageDown, pageUp = "\x1b[6~", "\x1b[5~"
	s := ptytest.Run(t, exec.Command(ptytest.Binary(t), "demo", "--talk"), ptytest.Options{Width: 100, Height: 30})
	s.WaitFor("Pawnshake", "1 of 39")
	s.Type(strings.Repeat(pageDown, 16))
	s.WaitFor("17 of 39", "the cheat loses by fork")
	s.Type("cNxe5" + ptytest.Enter)
	s.WaitFor("Record 5 again: Nxe5")
	s.Type(pageUp + strings.Repeat(pageDown, 30))
	s.WaitFor("39 of 39", "Thank you")
	s.Type("q")
	s.WaitExit(0)
	s.WaitRestored()
}

func TestDemoSaysWhyItCannotStart(t *testing.T) {
	for args, want := range map[string]string{"demo": "needs a terminal", "demo second": "did you mean second-thoughts?"} {
		output, err := exec.Command(ptytest.Binary(t), strings.Fields(args)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) || !strings.Contains(string(output), "pawnterm drill") {
			t.Errorf("%s: %v: %s", args, err, output)
		}
	}
}
