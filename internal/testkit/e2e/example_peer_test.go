//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

const examplePeer = "pawnterm/examples/peer"

func TestExamplePeerImportsNothingOfOurs(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", examplePeer).Output()
	tuiMust(t, err)
	for _, path := range strings.Fields(string(imports)) {
		if strings.HasPrefix(path, "pawnterm/") && path != examplePeer {
			t.Errorf("it imports %s", path)
		}
	}
}

func TestExamplePeerPlaysAWholeGame(t *testing.T) {
	peer := filepath.Join(t.TempDir(), "peer")
	if output, err := exec.Command("go", "build", "-o", peer, examplePeer).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Run("over a WebSocket", func(t *testing.T) {
		host := startDrillPeer(t, ptytest.Binary(t), "", append([]string{"--ws", "127.0.0.1:0"}, drillEngine...)...)
		// It exits with 0 only once it holds both ENDs.
		if output, err := exec.CommandContext(t.Context(), peer, "-challenge", "-ws", host.WS).CombinedOutput(); err != nil || len(output) > 0 {
			t.Errorf("%v: %s", err, output)
		}
	})
	// One home for all the games: the peer's new key must not be turned away the second time.
	ada := tuiNewUser(t, "ada")
	for seed, c := range []struct{ pawnterm, peer, wantColor string }{
		{"--color=white", "", "white"},
		{"--color=black", "", "black"},
		{"--color=random", "", ""},
		{"--accept", "-challenge -color white", "black"},
		{"--accept", "-challenge -color black", "white"},
		{"--accept", "-challenge", ""},
	} {
		t.Run(c.pawnterm+" "+c.peer, func(t *testing.T) {
			ada.t = t
			trouble := filepath.Join(t.TempDir(), "stderr")
			pipe := fmt.Sprintf("exec '%s' -seed %d %s 2>'%s'", peer, seed, c.peer, trouble)
			events, err := ada.command("play", "--json", "--engine", "builtin", "--move-time", "5ms", c.pawnterm, "--pipe", pipe).CombinedOutput()
			if complaint, _ := os.ReadFile(trouble); err != nil || len(complaint) > 0 {
				t.Fatalf("pawnterm: %v, the peer: %s\n%s", err, complaint, events)
			}
			if !strings.Contains(string(events), `"color":"`+c.wantColor) {
				t.Errorf("pawnterm did not play %s:\n%s", c.wantColor, events)
			}
			v := ada.verdict()
			if !strings.Contains(string(events), v.GameID) || !v.Closed || v.State != "final" || len(v.Moves) < 4 || len(v.Void)+len(v.Rejected) > 0 {
				t.Errorf("the verdict is %+v", v)
			}
		})
	}
}
