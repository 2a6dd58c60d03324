//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withoutVariable names the defences that the weakened binary leaves out, with commas between them.
const withoutVariable = "PAWNTERM_TEST_WITHOUT"

// A weakening takes one defence out of a copy of a source file. The honest code
// has no such switches. In to, OFF is true when that defence is to be left out.
type weakening struct{ defence, file, from, to string }

// atStartOf puts code at the start of the function whose declaration begins with head.
func atStartOf(defence, file, head, code string) weakening {
	return weakening{defence, file, head + "…{\n", "if OFF { " + code + " }\n"}
}

func weakenings() []weakening {
	const monitor = "clocks/live_monitor.go"
	check := func(defence, name string) weakening {
		return atStartOf(defence, monitor, "func (m *Monitor) judge(", "if check == "+name+" { return }")
	}
	return []weakening{
		atStartOf("fork", "protocol/game/evidence.go", "func (e *evidence) forked(", "return"),
		atStartOf("signature", "protocol/game/game.go", "func (g *Game) verify(", "return nil"),
		atStartOf("real-offer", "protocol/game/offers.go", "func (o *Offer) answer(", "return valid"),
		{"late-accept", "protocol/game/offers.go", "case t.late(k):", "case t.late(k) && !OFF:"},
		{"moves-first", "protocol/game/history.go", "if e.Op != protocol.OpAck {", "if OFF && n.rank == rankMove { n.rank = rankOther }\nif e.Op != protocol.OpAck {"},
		{"one-settle", "protocol/game/apply.go", "case t.transit.Settling():", "case t.transit.Settling() && !OFF:"},
		{"any-record-acknowledges", "protocol/game/timeline.go", "sender := k.Signer.Other()", "if OFF && k.Op != protocol.OpAck { return }\nsender := k.Signer.Other()"},
		atStartOf("claim-defence", "protocol/game/peek.go", "func (h *history) defence(", "return nothingFound"),
		atStartOf("receipt-chain", "protocol/game/receipts.go", "func (rs *receipts) faultBefore(", "return nil"),
		{"commitment", "protocol/genesis.go", "Sum(nonceA[:]) == c.Commitment", "OFF || Sum(nonceA[:]) == c.Commitment"},

		check("late-ack", "LateAck"), check("early-send", "EarlySend"), check("future", "Future"),
		check("clock-rate", "ClockRate"), check("asymmetry", "Asymmetry"),
		atStartOf("rate-across-links", "clocks/live_path.go", "func (m *Monitor) NewPath(", "m.Woke()"),
		atStartOf("budget", "clocks/transit.go", "func (t *Transit) Overdrawn(", "return false"),
		atStartOf("settle", "clocks/transit_settle.go", "func (t *Transit) OpenSettle(", "t.first = t.next; return"),
		atStartOf("quota", "clocks/quota.go", "func (g LagGain) Charge(", "return think, quota"),

		atStartOf("heartbeats", "internal/device/player/heartbeats.go", "func (p *Player) keepHeartbeat(", "return"),
		atStartOf("own-clock", "internal/device/player/guards.go", "func (p *Player) checkClaim(", "return"),
		atStartOf("undone-suspension", "internal/device/player/guards.go", "func (p *Player) checkSuspensionUndone(", "return"),
		atStartOf("lag-account", "internal/device/player/lag.go", "func (p *Player) overdrawn(", "return false"),
		atStartOf("giving-up", "internal/device/player/sign.go", "func (p *Player) giveUp(", "return"),
		atStartOf("own-anchors", "internal/device/player/witness.go", "func (p *Player) anchor(", "if len(p.witness.checkpoints) == 0 { return }"),
		{"seal", "net/seal.go", "link := newStream(plainCarrier{sealed, sealed,", "var way stdnet.Conn = sealed\nif OFF { way = conn }\nlink := newStream(plainCarrier{way, way,"},

		atStartOf("union", "internal/arbiter/referee/admit.go", "func (r *Referee) merge(", "if r.game.Held()[0] > 0 { return nil }"),
		atStartOf("heads", "internal/arbiter/referee/evidence.go", "func (r *Referee) admitHead(", "return nil"),
		atStartOf("push", "internal/arbiter/referee/seat.go", "func (r *Referee) news(", "seat.held[side.Other()] = r.game.Held()[side.Other()]"),
		atStartOf("abandon", "internal/arbiter/referee/sign.go", "func (r *Referee) ruleAgainst(", "if op == protocol.OpVerdictAbandon { return }"),
		atStartOf("any-message", "internal/arbiter/referee/attendance.go", "func (r *Referee) awaited(", "return r.seats[side].wantNonce || len(r.seats[side].nonces) > 0"),
		atStartOf("both-present", "internal/arbiter/referee/attendance.go", "func (r *Referee) awaited(", "return r.presence[side].Attendance == Missing"),
		atStartOf("outranking", "protocol/game/outrank.go", "func (t *timeline) outranksVerdicts(", "return false"),
		{"own-checkpoints", "internal/arbiter/referee/nonce.go", "if !c.Verify(", "if !OFF && !c.Verify("},
		{"own-checkpoints", "internal/arbiter/referee/hybrid.go", "nonce.delivered >= move.Seq", "(OFF || nonce.delivered >= move.Seq)"},
		atStartOf("silence-proves-nothing", "internal/arbiter/referee/hybrid.go", "func (r *Referee) wakeHybrid(",
			"for _, side := range players { if _, open := r.unacknowledged(side); open && r.clock.reading > r.turn.since+r.terms.Profile.AwayAfter { r.ruleAgainst(side, protocol.OpVerdictAbandon) } }"),

		atStartOf("incident-count", "internal/arbiter/ratings/accounts.go", "func incidentsByAccount(", "return nil, nil"),
		atStartOf("game-count", "internal/arbiter/ratings/ratings.go", "func (r Record) after(", "r.Rating = r.After(Game{Opponent: opponent.Rating, Score: score}); return r"),
		atStartOf("revocation", "internal/arbiter/ratings/ratings.go", "func CountingOf(", "c.Devices[0].Revoked, c.Devices[1].Revoked = 0, 0"),
	}
}

func (w weakening) apply(source string) (string, error) {
	to := strings.ReplaceAll(w.to, "OFF", fmt.Sprintf("without(%q)", w.defence))
	head, _, inserts := strings.Cut(w.from, "…")
	if strings.Count(source, head) != 1 {
		return "", fmt.Errorf("%s no longer has %q exactly once: mend the weakening %q", w.file, head, w.defence)
	}
	if !inserts {
		return strings.Replace(source, head, to, 1), nil
	}
	before, rest, _ := strings.Cut(source, head)
	signature, body, _ := strings.Cut(rest, " {")
	return before + head + signature + " {\n" + to + body, nil
}

// buildWeakened builds one binary that can leave out any of the defences.
func buildWeakened(t *testing.T, program string, defences []weakening) string {
	t.Helper()
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]string{}
	for _, w := range defences {
		path := filepath.Join(root, w.file)
		if sources[path] == "" {
			original, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sources[path] = string(original)
		}
		if sources[path], err = w.apply(sources[path]); err != nil {
			t.Fatal(err)
		}
		_, declared, _ := strings.Cut("\n"+sources[path], "\npackage ")
		sources[filepath.Join(filepath.Dir(path), "without.go")] = fmt.Sprintf(`package %s
			import ("os"; "strings")
			func without(defence string) bool { return strings.Contains(","+os.Getenv(%q)+",", ","+defence+",") }`,
			strings.Fields(declared)[0], withoutVariable)
	}
	dir, replace := t.TempDir(), map[string]string{}
	save := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for path, source := range sources {
		replace[path] = save(fmt.Sprint(len(replace), ".go"), []byte(source))
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(dir, filepath.Base(program))
	if output, err := exec.Command("go", "build", "-overlay", save("overlay.json", overlay), "-o", binary, program).CombinedOutput(); err != nil {
		t.Fatalf("building the weakened binary: %v\n%s", err, output)
	}
	return binary
}
