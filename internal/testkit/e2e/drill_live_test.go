//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/lab/drill"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/keys"
	"pawnterm/protocol"
)

var drillEngine = []string{"--engine", "builtin", "--move-time", "10ms"}

func drillProcess(t *testing.T, binary, without string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, slices.Concat([]string{"--home", t.TempDir(), "--listen", "127.0.0.1:0", "--no-discovery"}, args)...)
	cmd.Env = append(os.Environ(), withoutVariable+"="+without)
	return cmd
}

// grading is one `drill run --json`.
type grading struct {
	binary, without string
	args            []string
	user            io.Writer        // gets the line of each cue
	listening       func(url string) // is told the address of --ws
}

type grades struct {
	results map[string]drill.Result
	code    int
	stderr  string
}

func (g grading) run(t *testing.T, names ...string) grades {
	t.Helper()
	var stderr bytes.Buffer
	cmd := drillProcess(t, g.binary, g.without, slices.Concat([]string{"drill", "run", "--json"}, g.args, names)...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	tuiMust(t, err)
	tuiMust(t, cmd.Start())
	results := map[string]drill.Result{}
	for decoder := json.NewDecoder(stdout); decoder.More(); {
		var line struct {
			drill.Result
			drill.Cue
			WS string
		}
		switch tuiMust(t, decoder.Decode(&line)); {
		case line.WS != "":
			g.listening(line.WS)
		case line.Name != "":
			results[line.Name] = line.Result
		case line.Line != "" && g.user != nil:
			fmt.Fprintln(g.user, line.Line)
		}
	}
	_ = cmd.Wait() // the exit code tells
	return grades{results, cmd.ProcessState.ExitCode(), stderr.String()}
}

// runDrills is a grading that must exit with code.
func runDrills(t *testing.T, binary, without string, code int, args ...string) map[string]drill.Result {
	t.Helper()
	got := grading{binary: binary, without: without}.run(t, args...)
	if got.code != code {
		t.Fatalf("drill run %q: exit %d, not %d\n%+v\n%s", args, got.code, code, got.results, got.stderr)
	}
	return got.results
}

// atOnce runs subtests side by side. They wait far more than they compute, so t.Parallel's limit would only slow them.
func atOnce(t *testing.T, tests map[string]func(*testing.T)) {
	t.Helper()
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

// gradeInParts deals all drills out to several graders, each with a peer of its own. It returns the worst exit code.
func gradeInParts(t *testing.T, parts int, setUp func(*testing.T) grading) grades {
	t.Helper()
	var (
		all    = grades{results: map[string]drill.Result{}}
		adding sync.Mutex
		tests  = map[string]func(*testing.T){}
		names  = make([][]string, parts)
	)
	for i, d := range drill.Catalog() {
		names[i%parts] = append(names[i%parts], d.Name)
	}
	for part := range parts {
		tests[fmt.Sprint("part ", part+1)] = func(t *testing.T) {
			got := setUp(t).run(t, names[part]...)
			adding.Lock()
			defer adding.Unlock()
			maps.Copy(all.results, got.results)
			all.code, all.stderr = max(all.code, got.code), all.stderr+got.stderr
		}
	}
	atOnce(t, tests)
	return all
}

type drillPeer struct {
	Addr, WS string
	stdin    io.Writer
}

// startDrillPeer starts a pawnterm that accepts every challenge.
func startDrillPeer(t *testing.T, binary, without string, args ...string) (peer drillPeer) {
	t.Helper()
	cmd := drillProcess(t, binary, without, append([]string{"play", "--accept", "--json", "--games", "999"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	tuiMust(t, err)
	peer.stdin, err = cmd.StdinPipe()
	tuiMust(t, err)
	tuiMust(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	events := bufio.NewReader(stdout)
	if line, err := events.ReadBytes('\n'); err != nil || json.Unmarshal(line, &peer) != nil || peer.Addr == "" {
		t.Fatalf("the peer began with %q (%v)", line, err)
	}
	go func() { _, _ = io.Copy(io.Discard, events) }()
	return peer
}

// pipedPawnterm is a command for --pipe. Without an engine, what the user types reaches it through a FIFO.
func pipedPawnterm(t *testing.T, binary string, cues bool) (command string, user io.Writer) {
	t.Helper()
	play := fmt.Sprintf("exec '%s' --home '%s' --no-discovery play --accept", binary, t.TempDir())
	if !cues {
		return play + " --pipe - " + strings.Join(drillEngine, " "), nil
	}
	path := filepath.Join(t.TempDir(), "typed")
	tuiMust(t, syscall.Mkfifo(path, 0o600))
	fifo, err := os.OpenFile(path, os.O_RDWR, 0)
	tuiMust(t, err)
	t.Cleanup(func() { _ = fifo.Close() })
	return fmt.Sprintf("%s --json --pipe 'cat <&3 4>&- & exec cat >&4' 3<&0 4>&1 <'%s' >/dev/null", play, path), fifo
}

func gradingOfPawnterm(t *testing.T, binary, carrier string, cues bool) grading {
	t.Helper()
	g, peerArgs := grading{binary: binary, args: []string{"--move-wait", "20s"}}, drillEngine
	if cues {
		g.args, peerArgs = append(g.args, "--cues"), nil
	}
	if carrier == "pipe" {
		command, user := pipedPawnterm(t, binary, cues)
		g.args, g.user = append(g.args, "--pipe", command), user
		return g
	}
	peer := startDrillPeer(t, binary, "", append([]string{"--ws", "127.0.0.1:0"}, peerArgs...)...)
	g.args, g.user = append(g.args, "--against", map[string]string{"QUIC": peer.Addr, "WebSocket": peer.WS}[carrier]), peer.stdin
	return g
}

func TestPawntermPassesEveryDrill(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	needSecondLink := []string{"reconnection", "stopped-clock", "claim-behind-reconnect"}
	tests := map[string]func(*testing.T){}
	for _, carrier := range []string{"QUIC", "pipe", "WebSocket"} {
		for player, parts := range map[string]int{"an engine": 2, "a user on cue": 4} {
			cues := player != "an engine"
			tests[player+" over "+carrier] = func(t *testing.T) {
				got := gradeInParts(t, parts, func(t *testing.T) grading { return gradingOfPawnterm(t, binary, carrier, cues) })
				if got.code != 0 {
					t.Errorf("exit %d: %s", got.code, got.stderr)
				}
				for _, d := range drill.Catalog() {
					r := got.results[d.Name]
					gradable := (d.NotLive == "" || cues && d.NeedsCues) && (carrier != "pipe" || !slices.Contains(needSecondLink, d.Name))
					// The engine is free to mate the cheat before a long trick is complete.
					mated := !cues && r.Skipped && strings.Contains(r.Observed, "on the board")
					if (r.Pass != gradable || r.Skipped == gradable) && !mated {
						t.Errorf("%s: %+v", d.Name, r)
					}
				}
			}
		}
	}
	atOnce(t, tests)
}

func TestDrillsThatNeedMovesAreSkippedForAStillPeer(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	results := runDrills(t, binary, "", 0, "late-ack", "faked-outage", "early-date", "--move-wait", "300ms", "--against", startDrillPeer(t, binary, "").Addr)
	for _, name := range []string{"late-ack", "faked-outage"} {
		if r := results[name]; !r.Skipped || !strings.Contains(r.Observed, "made none") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestAnotherMoveThanTheCueFails(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	got := runDrills(t, binary, "", 1, "--cues", "stalemate", "--against", startDrillPeer(t, binary, "", drillEngine...).Addr)["stalemate"]
	if !strings.HasPrefix(got.Observed, "the cue was ") {
		t.Errorf("%+v", got)
	}
}

func TestAUserIsCuedToAccept(t *testing.T) {
	t.Parallel()
	binary := ptytest.Binary(t)
	peer := startDrillPeer(t, binary, "", "--accept=false")
	if got := (grading{binary: binary, user: peer.stdin}).run(t, "control", "--cues", "--move-wait", "20s", "--against", peer.Addr); got.code != 0 {
		t.Errorf("%+v", got)
	}
}

func TestDrillsUnderATeamsOwnCertificates(t *testing.T) {
	t.Parallel()
	binary, issuer := ptytest.Binary(t), keys.FromSeed([32]byte{7})
	trusting := func(key keys.Public) string { return fmt.Sprintf("--trust=7:%x", key[:]) }
	certified := func(name string) []string {
		home := t.TempDir()
		var id struct {
			Key string `json:"public_key"`
		}
		output, err := drillProcess(t, binary, "", "--home", home, "id", "--json").Output()
		tuiMust(t, err)
		tuiMust(t, json.Unmarshal(output, &id))
		key, err := protocol.ParseHex(id.Key)
		tuiMust(t, err)
		path := filepath.Join(home, "issued.cert")
		tuiMust(t, os.WriteFile(path, protocol.Issue(issuer, 7, name, keys.Public(key), protocol.UnixSecondsOf(time.Now())).Bytes(), 0o600))
		return []string{"--home", home, "--cert", path, trusting(issuer.Public())}
	}
	peer := startDrillPeer(t, binary, "", append(certified("app"), drillEngine...)...)

	reports := t.TempDir()
	runDrills(t, binary, "", 0, append(certified("tester"), "control", "--against", peer.Addr, "--report", reports)...)
	verdict, err := os.ReadFile(filepath.Join(reports, "control.expected.json"))
	if text := string(verdict); err != nil || !strings.Contains(text, `"white":"tester"`) || !strings.Contains(text, `"certified":true`) {
		t.Errorf("the verdict is %s (%v)", verdict, err)
	}

	got := runDrills(t, binary, "", 1, "control", "--against", peer.Addr, trusting(keys.FromSeed([32]byte{8}).Public()))["control"]
	if !strings.Contains(got.Observed, "the peer's certificate is not valid") {
		t.Errorf("under another issuer's key: %+v", got)
	}
}
