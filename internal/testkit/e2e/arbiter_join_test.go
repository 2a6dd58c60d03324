//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (m *hallMachine) wantFailure(cause string, args ...string) {
	m.Helper()
	var stderr strings.Builder
	cmd := m.command(args...)
	cmd.Stderr = &stderr
	if output, err := cmd.Output(); err == nil || len(output) > 0 || !strings.Contains(stderr.String(), cause) {
		m.Errorf("%v: %v, %q; want a failure that says %q", args, err, string(output)+stderr.String(), cause)
	}
}

func TestArbiterJoinPinsItsKey(t *testing.T) {
	t.Parallel()
	first, second, ada := hallServe(hallLocal(t)), hallServe(hallLocal(t)), hallLocal(t)
	at, other := first.process.Identity, second.process.Identity
	if !strings.HasPrefix(first.process.Page, "http://127.0.0.1:") {
		t.Errorf("the page of an arbiter on loopback is at %s", first.process.Page)
	}
	ada.wantFailure("Nothing was joined", "join", at.Address, "--fingerprint", other.Key.Fingerprint())
	if _, err := os.Stat(filepath.Join(ada.home, "enrolment.json")); err == nil || len(first.listing("arbiter", "accounts")) > 0 {
		t.Error("a wrong fingerprint still joined")
	}
	if said := string(ada.output("join", at.Address, "--name", "ada")); !strings.Contains(said, at.Key.Fingerprint()) {
		t.Errorf("join printed %q", said)
	}
	ada.wantFailure("has pinned the arbiter", "join", other.Address)
	ada.output("join", other.Address, "--fingerprint", " "+strings.TrimPrefix(other.Key.Fingerprint(), "SHA256:"))
	first.wantFailure("another arbiter is running", "arbiter", "serve")
	ada.wantFailure("no arbiter has run in", "arbiter", "games")
	ada.wantFailure("discovery is off", "join")
}

func TestArbiterAccountsFromTheCommandLine(t *testing.T) {
	t.Parallel()
	office := hallLocal(t)
	office.network = append(office.network, "--invite", "sesame")
	arbiter := hallServe(office)
	office.network = nil
	address, desk, laptop, spare := arbiter.process.Identity.Address, hallLocal(t), hallLocal(t), hallLocal(t)
	desk.wantFailure("invite code", "join", address, "--name", "ada")
	desk.output("join", address, "--name", "ada", "--invite", "sesame")
	laptop.wantFailure("belongs to another device", "join", address, "--name", "ADA", "--invite", "sesame")
	if joined := laptop.listing("join", address, "--code", string(desk.output("join", "--new-code"))); joined[0].Name != "ada" {
		t.Errorf("the code led to %q", joined[0].Name)
	}
	desk.output("join", "--sign-out-everywhere")
	laptop.wantFailure("was revoked", "join", "--new-code")

	arbiter.wantFailure("no such account", "arbiter", "revoke", "bo")
	arbiter.output("arbiter", "revoke", "Ada")
	desk.wantFailure("was revoked", "join", address)
	spare.output("join", address, "--code", string(arbiter.output("arbiter", "code", "ada")))
	if table := string(arbiter.output("arbiter", "accounts")); !strings.Contains(table, "1500?") || !strings.Contains(table, "1, 2 revoked") {
		t.Errorf("the accounts:\n%s", table)
	}
}

func TestArbiterGetsOnlyItsMembersGames(t *testing.T) {
	t.Parallel()
	arbiter, ada, bo := hallServe(hallLocal(t)), hallLocal(t), hallLocal(t)
	mate := func() {
		g := hallStart(ada, bo, "")
		g.move("f3", "e5")
		g.mate()
	}
	mate()
	arbiter.enrol(ada, "ada")
	mate() // against a guest
	solo := ada.follow("solo", "--json", "--engine", "builtin", "--move-time", "1ms")
	solo.await("start")
	_, err := fmt.Fprintln(solo.stdin, "/resign")
	ada.must(err)
	solo.await("end")
	ada.must(solo.wait())
	if said := string(bo.output("join", arbiter.process.Identity.Address, "--name", "bo")); !strings.Contains(said, "never gets solo games") {
		t.Errorf("join printed %q", said)
	}
	mate()
	ada.play()
	ada.eventually("nothing waits", func() bool {
		games := ada.listing("games")
		return len(games) == 4 && !slices.ContainsFunc(games, func(g hallLine) bool { return g.AwaitingUpload })
	})
	if game := arbiter.onlyGame(); game.Result != "0-1" {
		t.Errorf("the arbiter has %+v", arbiter.listing("arbiter", "games"))
	}
	if report := ada.listingOf("export", "last", "--format", "report")[0]; len(report.Receipts) == 0 {
		t.Error("the offline game has no receipt")
	}
}
