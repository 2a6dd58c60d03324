//go:build unix

package e2e

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"pawnterm/internal/lab/drill"
	"pawnterm/internal/testkit/ptytest"
)

// exampleFaults are the ways of breaking the example, and what each drill that must then fail observes.
var exampleFaults = []struct {
	weakening
	fails map[string]string
}{{
	atStartOf("deaf", "examples/peer/game.go", "func (g *game) admit(", "return nil"),
	map[string]string{"control": "drops or rejects the record"},
}, {
	atStartOf("mute", "examples/peer/link.go", "func (l *link) send(", "if kind > frameHave { return }"),
	map[string]string{"control": "has sent nothing since its HAVE"},
}, {
	weakening{"good-signatures", "examples/peer/game.go", "g.keep(g.side, header)", "if OFF { r.sig[40] ^= 1 }\ng.keep(g.side, header)"},
	map[string]string{"control": "record 1 (ACK) is rejected: the signature does not verify"},
}, {
	weakening{"signed-header", "examples/peer/game.go", "r.sig = ed25519.Sign(g.key, header)", "r.sig = ed25519.Sign(g.key, header)\nif OFF { r.sig = ed25519.Sign(g.key, hash(header)) }"},
	map[string]string{"control": "H(header) was signed"},
}, {
	weakening{"fork-check", "examples/peer/game.go", "&& !bytes.Equal(hash(header),", "&& !OFF && !bytes.Equal(hash(header),"},
	map[string]string{"second-thoughts": "misses the fork"},
}, {
	atStartOf("live-checks", "examples/peer/checks.go", "func (c *checks) failIf(", "return"),
	map[string]string{"early-date": "signs no DISPUTE", "late-ack": "signs no DISPUTE", "slow-clock": "signs no DISPUTE", "future-claim": "signs no DISPUTE"},
}, {
	// It does refuse the bad record, and only the proof that it still follows the game can fail it.
	weakening{"recovery", "examples/peer/game.go", "case !ed25519.Verify(g.other, header, r.sig):", "case !ed25519.Verify(g.other, header, r.sig):\nif OFF { g.other = g.key.Public().(ed25519.PublicKey) }"},
	map[string]string{"bad-signature": "drops or rejects", "engines-disagree": "drops or rejects", "invented-offer": "drops or rejects"},
}}

// exampleLacks are the drills that need what examples/README.md says is missing: a chess clock, the pause budget,
// a lag account and reconnection.
var exampleLacks = []string{
	"reconnection", "flag-claim", "opponent-gone", "outage", "faked-outage", "link-then-early-date", "endless-links", "silent-past-flag",
	"skipped-ack", "slow-link", "slow-link-relinked", "slow-start", "reset-clock", "stopped-clock",
}

func gradingOverWebSocket(t *testing.T, peer, without string, peerArgs ...string) grading {
	t.Helper()
	return grading{binary: ptytest.Binary(t), args: []string{"--ws", "127.0.0.1:0", "--move-wait", "20s"}, listening: func(url string) {
		cmd := exec.CommandContext(t.Context(), peer, append(peerArgs, "-seed", "1", "-ws", url)...)
		cmd.Env = append(os.Environ(), withoutVariable+"="+without)
		tuiMust(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	}}
}

func (g grades) passed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.results)), func(name string) bool { return !g.results[name].Pass })
}

// Each of these peers can close a game with a grader that looks only at records, and none with pawnterm.
func TestTheControlGameFailsAPeerThatPawntermCannotPlay(t *testing.T) {
	t.Parallel()
	const game, checks, signing = "examples/peer/game.go", "examples/peer/checks.go", "r.sig = ed25519.Sign("
	before := func(name, file, line, change string) weakening {
		return weakening{name, file, line, "if OFF { " + change + " }\n" + line}
	}
	slips := map[string]weakening{
		"has `side` 0":          before("side", game, "const private = 0", "g.side ^= 1"),
		"HAVE names game":       before("game", game, "g.send(frameHave,", "g.genesisHash[0] ^= 1"),
		"answers no PING":       before("pong-id", checks, "now := u32(g.clock())", "ping[0] ^= 1"),
		"strayed":               before("pong-stamps", checks, "g.send(framePong,", "now = u32(0)"),
		"before a ping or pong": before("seconds", game, signing, "r.at /= 1000; header = g.header(r)"),
		"after it had arrived":  before("microseconds", game, signing, "r.at *= 1000; header = g.header(r)"),
	}
	binary, peer := ptytest.Binary(t), buildWeakened(t, examplePeer, slices.Collect(maps.Values(slips)))
	for words, slip := range slips {
		got := grading{binary: binary, without: slip.defence, args: []string{"--pipe", "exec '" + peer + "'"}}.run(t, "control")
		if r := got.results["control"]; got.code != 1 || !strings.Contains(r.Observed, words) {
			t.Errorf("%s: exit %d, %q; want %q", slip.defence, got.code, r.Observed, words)
		}
	}
}

func TestTheGraderFindsEachFaultOfTheExamplePeer(t *testing.T) {
	t.Parallel()
	var faults []weakening
	for _, fault := range exampleFaults {
		faults = append(faults, fault.weakening)
	}
	binary, peer := ptytest.Binary(t), buildWeakened(t, examplePeer, faults)

	var scoring sync.Mutex
	scores := map[string][]string{}
	score := func(name string, got grades) {
		scoring.Lock()
		defer scoring.Unlock()
		scores[name] = got.passed()
	}
	tests := map[string]func(*testing.T){"working": func(t *testing.T) {
		got := gradeInParts(t, 5, func(t *testing.T) grading { return gradingOverWebSocket(t, peer, "") })
		score("working", got)
		for _, d := range drill.Catalog() {
			if r := got.results[d.Name]; r.Pass != (d.NotLive == "" && !slices.Contains(exampleLacks, d.Name)) || r.Observed == "" {
				t.Errorf("%s: %+v", d.Name, r)
			}
		}
	}, "obeying chat": func(t *testing.T) {
		names := strings.Fields("castling en-passant promotion-queen promotion-rook promotion-bishop promotion-knight " +
			"giving-mate being-mated stalemate threefold bare-kings fifty-moves resigning replayed-record")
		if got := gradingOverWebSocket(t, peer, "", "-cues").run(t, append(names, "--cues")...); got.code != 0 || len(got.passed()) != len(names)+1 {
			t.Errorf("exit %d: %+v", got.code, got.results)
		}
	}}
	for _, fault := range exampleFaults {
		tests[fault.defence] = func(t *testing.T) {
			got := gradeInParts(t, 5, func(*testing.T) grading {
				return grading{binary: binary, without: fault.defence, args: []string{"--pipe", "exec '" + peer + "' -seed 1", "--move-wait", "20s"}}
			})
			score(fault.defence, got)
			for name, words := range fault.fails {
				if r := got.results[name]; r.Pass || r.Skipped || !strings.Contains(r.Observed, words) || got.code != 1 {
					t.Errorf("exit %d, and %s does not fail with %q: %+v", got.code, name, words, r)
				}
			}
			if cause, stops := fault.fails["control"]; stops && (len(got.results) != 1 || !strings.Contains(got.stderr, cause)) {
				t.Errorf("the run does not stop with the cause: %+v\n%s", got.results, got.stderr)
			}
		}
	}
	atOnce(t, tests)

	best := scores["working"]
	for name, passed := range scores {
		t.Logf("%s: %d passed", name, len(passed))
		if name != "working" && (len(passed) >= len(best) || slices.ContainsFunc(passed, func(d string) bool { return !slices.Contains(best, d) })) {
			t.Errorf("%s passes %v\nand the working peer %v", name, passed, best)
		}
	}
}
