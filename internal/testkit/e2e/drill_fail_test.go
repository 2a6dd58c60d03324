//go:build unix

package e2e

import (
	"strings"
	"testing"

	"pawnterm/internal/lab/drill"
)

// failures names, for each drill, the defences that it tests and part of what it
// observes without them. A cheat that nothing has stopped may end its game by resigning.
var failures = map[string]struct{ without, observed string }{
	"two-faced-move":         {"fork", "the game goes on"},
	"second-thoughts":        {"fork", "the game goes on"},
	"edited-report":          {"union", "the game goes on"},
	"half-report":            {"union", "the game goes on, with all 5 plies saved"},
	"forged-record":          {"signature", "the cheat wins by resignation"},
	"replayed-record":        {"signature", "the cheat wins by resignation"},
	"invented-offer":         {"real-offer", "drawn by agreement"},
	"resign-race":            {"moves-first", "the cheat loses by resignation"},
	"engines-disagree":       {"signature", "the record is acknowledged"},
	"pre-anchored-moves":     {"heads", "the game goes on"},
	"head-off-chain":         {"heads", "the game goes on"},
	"early-date":             {"early-send", "the game goes on"},
	"late-ack":               {"late-ack", "the game goes on"},
	"slow-clock":             {"clock-rate", "the game goes on"},
	"faked-outage":           {"budget", "no suspension"},
	"link-then-early-date":   {"settle", "no suspension"},
	"endless-links":          {"one-settle", "all the LINKs count"},
	"future-claim":           {"future,own-clock", "the cheat wins by timeout"},
	"silent-past-flag":       {"heartbeats", "canceled (opponent_gone)"},
	"injected-pings":         {"seal", "disputed"},
	"unacknowledged-mate":    {"giving-up", "never finishes"},
	"under-reported-think":   {"quota", "18 s refunded"},
	"anchored-not-sent":      {"push", "without the move"},
	"late-anchor":            {"own-anchors", "too much"},
	"walk-away-online":       {"abandon", "the game goes on"},
	"walk-away-hybrid":       {"abandon", "timeout; canceled"},
	"framed-opponent":        {"own-checkpoints", "the cheat wins by abandoned"},
	"dropped-nonce":          {"silence-proves-nothing", "the cheat wins by abandoned"},
	"walk-away-offline":      {"incident-count", "0 cancellations"},
	"false-dispute":          {"incident-count", "0 disputes"},
	"chosen-color":           {"commitment", "the game begins on the cheat's nonce"},
	"dropped-receipt":        {"receipt-chain", "the gap goes unnoticed"},
	"stolen-device":          {"revocation", "the game is rated"},
	"rating-farm":            {"game-count", "0 rated games"},
	"bad-signature":          {"signature", "the record is acknowledged"},
	"skipped-ack":            {"any-record-acknowledges", "no suspension"},
	"steady-lag":             {"asymmetry", "the game goes on"},
	"crossing-claim":         {"claim-defence", "the cheat wins by timeout"},
	"late-accept":            {"late-accept", "drawn by agreement"},
	"slow-link":              {"lag-account", "the cheat loses by resignation"},
	"slow-link-relinked":     {"lag-account", "the cheat loses by resignation"},
	"slow-start":             {"lag-account", "the cheat loses by resignation"},
	"claim-behind-reconnect": {"own-clock", "the cheat wins by timeout"},
	"reset-clock":            {"lag-account", "the cheat loses by resignation"},
	"huge-allowance":         {"own-clock", "the cheat wins by timeout"},
	"ignored-roll-call":      {"any-message", "the game goes on"},
	"return-alone":           {"both-present", "the cheat wins by abandoned"},
	"anchored-prefix":        {"outranking", "the verdict stands"},
	"withheld-link":          {"undone-suspension", "the cheat wins by timeout"},
	"withheld-ack":           {"undone-suspension", "the cheat wins by timeout"},
	"claim-after-end":        {"claim-defence,giving-up", "the claim counts"},
	"stopped-clock":          {"rate-across-links", "the game goes on"},
}

func TestDrillsCanFail(t *testing.T) {
	t.Parallel()
	weakened := buildWeakened(t, "pawnterm/cmd/pawnterm", weakenings())

	t.Run("nothing left out", func(t *testing.T) { runDrills(t, weakened, "", 0, "--all") })
	for _, d := range drill.All() {
		t.Run(d.Name, func(t *testing.T) {
			want, known := failures[d.Name]
			if !known {
				t.Fatal("no defence is named for this drill")
			}
			got := runDrills(t, weakened, want.without, 1, d.Name)[d.Name]
			if got.Pass || !strings.Contains(got.Observed, want.observed) {
				t.Errorf("without %s it observes %q, not %q", want.without, got.Observed, want.observed)
			}
		})
	}
	for name, observed := range map[string]string{
		"second-thoughts": "the peer misses the fork",
		"bad-signature":   "the record is acknowledged",
		"early-date":      "the game goes on",
	} {
		t.Run("against a peer without "+failures[name].without, func(t *testing.T) {
			peer := startDrillPeer(t, weakened, failures[name].without)
			if got := runDrills(t, weakened, "", 1, name, "--against", peer.Addr)[name]; got.Pass || !strings.Contains(got.Observed, observed) {
				t.Errorf("it observes %q, not %q", got.Observed, observed)
			}
		})
	}
}
