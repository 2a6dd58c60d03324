//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/lab/drill"
	"pawnterm/internal/testkit/ptytest"
)

func drillProcess(t *testing.T, binary, without string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, slices.Concat([]string{"--home", t.TempDir(), "--listen", "127.0.0.1:0", "--no-discovery"}, args)...)
	cmd.Env = append(os.Environ(), withoutVariable+"="+without)
	return cmd
}

// runDrills is `drill run --json`, which must exit with code.
func runDrills(t *testing.T, binary, without string, code int, args ...string) map[string]drill.Result {
	t.Helper()
	var stderr bytes.Buffer
	cmd := drillProcess(t, binary, without, append([]string{"drill", "run", "--json"}, args...)...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("drill run %q: %v, and not exit %d\n%s%s", args, err, code, output, &stderr)
	}
	results := map[string]drill.Result{}
	for line := range bytes.Lines(output) {
		var r drill.Result
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		results[r.Name] = r
	}
	return results
}

// startDrillPeer starts a pawnterm that accepts every challenge, and returns its address.
func startDrillPeer(t *testing.T, binary, without string, args ...string) string {
	t.Helper()
	cmd := drillProcess(t, binary, without, append([]string{"play", "--accept", "--json", "--games", "99"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	events := bufio.NewReader(stdout)
	var listening struct{ Addr string }
	if line, err := events.ReadBytes('\n'); err != nil || json.Unmarshal(line, &listening) != nil || listening.Addr == "" {
		t.Fatalf("the peer began with %q (%v)", line, err)
	}
	go func() { _, _ = io.Copy(io.Discard, events) }()
	return listening.Addr
}

func TestDrillsPassAgainstPawnterm(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	results := runDrills(t, binary, "", 0, "--against", startDrillPeer(t, binary, "", "--engine", "builtin", "--move-time", "10ms"))
	for _, d := range drill.All() {
		// The engine is free to mate the cheat before a long trick is complete.
		r := results[d.Name]
		if mated := strings.Contains(r.Observed, "on the board"); r.Pass != (d.NotLive == "") && !mated || r.Observed == "" {
			t.Errorf("%s: %+v", d.Name, r)
		}
	}
}

func TestDrillsThatNeedMovesAreSkippedForAStillPeer(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	results := runDrills(t, binary, "", 0, "late-ack", "faked-outage", "early-date", "--move-wait", "300ms", "--against", startDrillPeer(t, binary, ""))
	for _, name := range []string{"late-ack", "faked-outage"} {
		if r := results[name]; !r.Skipped || !strings.Contains(r.Observed, "made none") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestDrillsPassThroughAPipe(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	peer := fmt.Sprintf("'%s' --home '%s' play --pipe - --accept --engine builtin --move-time 10ms", binary, t.TempDir())
	results := runDrills(t, binary, "", 0, "second-thoughts", "bad-signature", "late-ack", "stopped-clock", "--pipe", peer)
	for name, r := range results {
		if r.Skipped != (name == "stopped-clock") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}
