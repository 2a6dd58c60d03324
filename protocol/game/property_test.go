package game_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// unrulyGame begins a game whose profile makes the rare rules common.
func unrulyGame(seed uint64) *gametest.Builder {
	return gametest.New(gametest.Config{
		Seed: seed, Mode: protocol.Mode(seed % 3), Time: protocol.TimeControl{Initial: 4000, Increment: 500},
		Profile: func(p *protocol.Profile) {
			p.SampleWindow, p.LinkSettle, p.FreeFirstMoves = 1+int(seed%4), 1+int(seed%2), seed%5 > 0
			p.PauseBudget = 3000 * clocks.Millis(1+seed%7)
		},
	})
}

// unrulyDraft is mostly a sensible record, and often one that is stale, misdated or pointless.
func unrulyDraft(b *gametest.Builder) game.Draft {
	r, s := b.Rand, b.State()
	b.Now += clocks.Millis(r.IntN(150))
	d := b.Draft(protocol.Side(r.IntN(2)), protocol.OpAck)
	switch roll := r.IntN(100); {
	case roll < 30:
		d = b.Draft(s.Position.Turn(), protocol.Op(r.IntN(len(s.Position.Legal())+1)))
	case roll < 55:
		harmless := []protocol.Op{
			protocol.OpDrawOffer, protocol.OpDrawDecline, protocol.OpTakebackOffer, protocol.OpTakebackAccept,
			protocol.OpLink, protocol.OpResume, protocol.OpResume, protocol.OpFlagClaim,
		}
		d.Op = harmless[r.IntN(len(harmless))]
	case roll < 60:
		d.Op, d.Args = protocol.OpEnd, s.Outcome.Args()
	case roll < 64:
		d.Op, d.At = protocol.OpFlagClaim, d.At+6000
	case roll < 65 && r.IntN(3) == 0:
		d.Op, d.Args = protocol.OpCancel, protocol.CancelOpponentGone.Args()
	case roll < 66 && r.IntN(3) == 0:
		d.Op = []protocol.Op{protocol.OpResign, protocol.OpDrawAccept, protocol.OpFlagged}[r.IntN(3)]
	case roll < 67 && r.IntN(3) == 0 && b.Genesis().Terms.Mode != protocol.Offline:
		d = b.Draft(arbiter, protocol.OpVerdictFlag, protocol.AgainstArgs(white)...)
	}
	if r.IntN(4) == 0 {
		d.Seen -= min(d.Seen, protocol.Seq(r.IntN(1+r.IntN(30))))
	}
	if r.IntN(10) == 0 {
		d.At = max(0, d.At-clocks.Millis(r.IntN(2000)))
	}
	return d
}

func playUnruly(b *gametest.Builder, records int) *gametest.Builder {
	for range records {
		b.Put(unrulyDraft(b))
		if b.Genesis().Terms.Mode != protocol.Offline && b.Rand.IntN(4) == 0 {
			b.Anchor(b.Now + clocks.Millis(b.Rand.IntN(100)))
		}
	}
	return b
}

// shown is all that a State shows, without its pointers.
func shown(s game.State) string {
	fields, text := reflect.ValueOf(s), s.Position.FEN()
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() != reflect.Pointer {
			text += fmt.Sprint(" ", field)
		}
	}
	for _, ply := range s.Plies() {
		text += fmt.Sprint(" ", ply.Record, ply.Think, ply.Clocks)
	}
	return text
}

func TestIncrementalEqualsFromScratch(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		b := unrulyGame(seed)
		for range 70 {
			d, before := unrulyDraft(b), shown(b.State())
			tried, why := b.Try(d)
			if shown(b.State()) != before {
				t.Fatalf("seed %d: Try changed the game", seed)
			}
			e := b.Put(d)
			steps := b.Explain()
			own := steps[slices.IndexFunc(steps, func(s game.Step) bool { return s.Entry == e })]
			if want := shown(steps[len(steps)-1].State); shown(b.State()) != want || shown(tried) != want || why != own.Void {
				t.Fatalf("seed %d, after %+v:\nsigned  %s\ntried   %s (%q)\nscratch %s (%q)", seed, d, shown(b.State()), shown(tried), why, want, own.Void)
			}
			if seed%3 > 0 && b.Rand.IntN(3) == 0 {
				b.Anchor(b.Now)
			}
		}
	}
}

const seeds = 30

func shuffled(r protocol.Report, seed uint64) []delivery {
	all := deliveries(r)
	all = append(all, all[:len(all)/8]...)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func union(a, b protocol.Report) protocol.Report {
	for side := range a.Records {
		a.Records[side] = slices.Concat(a.Records[side], b.Records[side])
	}
	a.Receipts = slices.Concat(a.Receipts, b.Receipts)
	return a
}

// Views are replayed in another order here than when signing, so a wrong one
// would show as a signature that fails.
func TestAnyOrderGivesOneVerdict(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		b := playUnruly(unrulyGame(seed), 50)
		want := b.Verdict()
		if len(want.Rejected) > 0 {
			t.Fatalf("seed %d: %+v", seed, want.Rejected)
		}
		sameVerdict(t, replay(t, b.Report(), b.Options).Verdict(), want)
		sameVerdict(t, deliver(t, b.Genesis().Bytes, b.Options, shuffled(b.Report(), seed)).Verdict(), want)
	}
}

func TestAnyOrderGivesOneVerdictOnAFork(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds / 3) {
		b := playUnruly(unrulyGame(seed), 15)
		other := b.Branch()
		report := union(playUnruly(b, 10).Report(), playUnruly(other, 10).Report())
		g := replay(t, report, b.Options)
		want := g.Verdict()
		if len(want.Forks) == 0 || len(want.Rejected) > 0 {
			t.Fatalf("seed %d: forks %q, rejected %+v", seed, want.Forks, want.Rejected)
		}
		sameVerdict(t, deliver(t, report.Genesis, b.Options, shuffled(report, seed)).Verdict(), want)
		sameVerdict(t, replay(t, g.Report(), b.Options).Verdict(), want)
	}
}

func TestAnyOrderGivesOneVerdictOnTheCases(t *testing.T) {
	t.Parallel()
	for i, c := range loadCases(t, "named") {
		report := c.report(t)
		got := deliver(t, report.Genesis, game.Options{}, shuffled(report, uint64(i)))
		sameVerdict(t, got.Verdict(), replay(t, report, game.Options{}).Verdict())
	}
}

// FuzzRecords lets the fuzzer choose what two players sign.
func FuzzRecords(f *testing.F) {
	f.Add([]byte{0, 0, 10, 13, 1, 0, 10, 8, 0, 1, 200, 227, 1, 0, 0, 234})
	f.Fuzz(func(t *testing.T, script []byte) {
		b := unrulyGame(0)
		for step := range slices.Chunk(script[:min(len(script), 200)/4*4], 4) {
			b.Now += clocks.Millis(step[2]) * clocks.Millis(step[0]/2)
			d := b.Draft(protocol.Side(step[0]%2), protocol.Op(step[3]))
			d.Seen -= min(d.Seen, protocol.Seq(step[1]))
			d.Args = map[protocol.Op][]byte{
				protocol.OpEnd: b.State().Outcome.Args(), protocol.OpCancel: {1 + step[2]%2}, protocol.OpDispute: {1, 1},
			}[d.Op]
			_, _ = b.Sign(b.Keys[d.Signer], d) // some ops don't decode
		}
		sameVerdict(t, deliver(t, b.Genesis().Bytes, b.Options, shuffled(b.Report(), 0)).Verdict(), b.Verdict())
	})
}
