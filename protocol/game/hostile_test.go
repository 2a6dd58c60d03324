package game_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const white, black, arbiter = protocol.White, protocol.Black, protocol.Arbiter

// hostileGames make the costliest reports that we know of, with chains of n records.
var hostileGames = []struct {
	name  string
	build func(n int) protocol.Report
}{
	{"stale-seen", func(n int) protocol.Report { return staleMoves(n).Report() }},
	{"claims", manyClaims},
	{"junk", junkAtEveryView},
	{"forks", manyForks},
	{"heads", manyHeads},
	{"versions", manyVersions},
}

// staleMoves has White ignore Black, so that all its moves go first in every
// view that Black's moves ask for.
func staleMoves(n int) *gametest.Builder {
	b := gametest.New(gametest.Config{})
	for range n {
		b.Put(game.Draft{Signer: white, Op: protocol.MaxMoveCode})
		b.Put(b.Draft(black, protocol.MaxMoveCode))
	}
	return b
}

// manyClaims has every claim fail only at the step that looks ahead.
func manyClaims(n int) protocol.Report {
	b := gametest.New(gametest.Config{}).Move("e4", "e5", "Nf3")
	held := b.Held()
	for range n - int(held[white]) {
		b.Put(game.Draft{Signer: black, Seen: held[white], At: b.Now, Op: protocol.MaxMoveCode})
		b.Put(game.Draft{Signer: white, Seen: held[black], At: protocol.MaxAt, Op: protocol.OpFlagClaim})
	}
	return b.Report()
}

// junkAtEveryView fills a report with forged moves, whose views each need all of
// Black's chain replayed after another part of White's.
func junkAtEveryView(n int) protocol.Report {
	b := gametest.New(gametest.Config{})
	for i := range 2 * n {
		b.Put(game.Draft{Signer: protocol.Side(i / n), Op: protocol.MaxMoveCode})
	}
	report := b.Report()
	for i := range 2 * (n - 8) {
		junk := protocol.Record{Signer: black, Seq: protocol.Seq(n - b.Rand.IntN(8)), Seen: protocol.Seq(b.Rand.IntN(n)), At: 1, Sig: b.Chain(black)[i%n].Sig}
		report.Records[black] = append(report.Records[black], junk.Wire())
	}
	return report
}

// manyForks has n versions of each player's first record, and records that could follow any pair of them.
func manyForks(n int) protocol.Report {
	b := gametest.New(gametest.Config{})
	report, genesis := b.Report(), b.Genesis().Hash
	for range n - 4 {
		b.Now++
		for _, side := range []protocol.Side{white, black} {
			first := protocol.Record{Signer: side, Seq: 1, At: b.Now, Op: protocol.OpAck}
			first.Sign(b.Keys[side], genesis, protocol.Context{Prev: genesis})
			second := protocol.Record{Signer: side, Seq: 2, Seen: 1, At: b.Now, Sig: first.Sig}
			report.Records[side] = append(report.Records[side], first.Wire(), second.Wire())
		}
	}
	return report
}

// manyVersions fills a report with versions of White's first record.
func manyVersions(n int) protocol.Report {
	b := gametest.New(gametest.Config{})
	report, genesis := b.Report(), b.Genesis().Hash
	for range 4 * (n - 4) {
		b.Now++
		first := protocol.Record{Signer: white, Seq: 1, At: b.Now, Op: protocol.OpAck}
		first.Sign(b.Keys[white], genesis, protocol.Context{Prev: genesis})
		report.Records[white] = append(report.Records[white], first.Wire())
	}
	return report
}

// manyHeads fills a report with signed heads and heartbeats, and one forged head.
func manyHeads(n int) protocol.Report {
	b := gametest.New(gametest.Config{})
	report, genesis := b.Report(), b.Genesis().Hash
	for i := range 2 * (n - 4) {
		b.Now++
		seq := protocol.Seq(n - i%n)
		rec := protocol.Record{Signer: white, Seq: seq, At: b.Now}
		report.Heads = append(report.Heads, rec.Sign(b.Keys[white], genesis, protocol.Context{}).Bytes())
		report.Heartbeats = append(report.Heartbeats, protocol.NewHeartbeat(b.Keys[black], genesis, black, seq, b.Now).Bytes())
	}
	report.Heads = append(report.Heads, protocol.Head{Seq: 1}.Bytes())
	return report
}

// A delivery is one call that gives a game an entry of a report.
type delivery func(*game.Game)

// deliveries lists a report's entries, with the players' records taking turns.
// Their errors show in the verdict.
func deliveries(r protocol.Report) (all []delivery) {
	for i := range max(len(r.Records[white]), len(r.Records[black]), len(r.Records[arbiter])) {
		for side, wires := range r.Records {
			if i < len(wires) {
				all = append(all, func(g *game.Game) { _, _ = g.Add(protocol.Side(side), wires[i]) })
			}
		}
	}
	for _, data := range r.Heads {
		head, _ := protocol.ParseHead(data)
		all = append(all, func(g *game.Game) { _ = g.AddHead(head) })
	}
	for _, data := range r.Heartbeats {
		beat, _ := protocol.ParseHeartbeat(data)
		all = append(all, func(g *game.Game) { _ = g.AddHeartbeat(beat) })
	}
	for _, data := range r.Receipts {
		all = append(all, func(g *game.Game) { _ = g.AddReceipt(data) })
	}
	return all
}

func deliver(t testing.TB, genesis []byte, options game.Options, all []delivery) *game.Game {
	t.Helper()
	parsed, err := protocol.ParseGenesis(genesis)
	check(t, err)
	g := game.New(parsed, options)
	for _, give := range all {
		give(g)
	}
	return g
}

// feeds are the ways in which a report's entries can reach a game.
var feeds = []struct {
	name string
	feed func(testing.TB, protocol.Report) *game.Game
}{
	{"file", func(t testing.TB, r protocol.Report) *game.Game { return replay(t, r, game.Options{}) }},
	{"live", func(t testing.TB, r protocol.Report) *game.Game {
		return deliver(t, r.Genesis, game.Options{}, deliveries(r))
	}},
	{"reversed", func(t testing.TB, r protocol.Report) *game.Game {
		all := deliveries(r)
		slices.Reverse(all)
		return deliver(t, r.Genesis, game.Options{}, all)
	}},
}

// Each record may cost one pass over the game for its view and one for the game
// itself, and no more. BenchmarkHostileAtTheLimit says what that comes to in time.
func TestHostileWorkIsBounded(t *testing.T) {
	t.Parallel()
	const n = 100
	for _, hostile := range hostileGames {
		if hostile.name == "forks" {
			continue // see TestBranchesDrawOnARation
		}
		report, limit := hostile.build(n), 4*n*n
		want := feeds[0].feed(t, report).Verdict()
		for _, f := range feeds {
			g := f.feed(t, report)
			if g.Work() > limit {
				t.Errorf("%s, %s: %d steps, want at most %d", hostile.name, f.name, g.Work(), limit)
			}
			sameVerdict(t, g.Verdict(), want)
		}
	}
}

func TestBranchesDrawOnARation(t *testing.T) {
	t.Parallel()
	report := manyForks(30)
	genesis, err := protocol.ParseGenesis(report.Genesis)
	check(t, err)
	g := game.New(genesis, game.Options{})
	g.LeaveRation(50_000)
	before := g.Work()
	for _, give := range deliveries(report) {
		give(g)
	}
	v := g.Verdict()
	if spent := g.Work() - before; spent > 51_000 || v.State != game.Disputed || len(v.Forks) != 2 {
		t.Errorf("%d steps, %s, forks %q; want both forks found within the ration", spent, v.State, v.Forks)
	}
	if len(v.Rejected) != 2*26 || !strings.Contains(v.Rejected[0].Reason, "over the limit") {
		t.Errorf("rejected %+v, want every second record, for the limit", v.Rejected)
	}
}

func TestAWideWindowDrawsMoreOfTheRation(t *testing.T) {
	t.Parallel()
	cost := func(window int) int {
		b := gametest.New(gametest.Config{Profile: func(p *protocol.Profile) { p.SampleWindow = window }}).RandomMoves(100)
		other := b.Branch().RandomMoves(4)
		b.Act(white, protocol.OpDrawOffer)
		before := b.Work()
		for _, give := range deliveries(other.Report()) {
			give(b.Game)
		}
		return b.Work() - before
	}
	if narrow, wide := cost(16), cost(1024); wide < 2*narrow {
		t.Errorf("a branch costs %d steps with a window of 16, and %d with 1024", narrow, wide)
	}
}

func TestAnHonestRecordCostsTheSameAtAnyPly(t *testing.T) {
	t.Parallel()
	for _, mode := range []protocol.Mode{protocol.Offline, protocol.Online} {
		b := gametest.New(gametest.Config{Mode: mode})
		cost := func() int {
			before := b.Work()
			for range 16 {
				b.RandomMoves(1)
				crossing := b.Draft(white, protocol.OpAck)
				b.Put(b.Draft(black, protocol.OpAck))
				b.Put(crossing)
			}
			return b.Work() - before
		}
		early := cost()
		b.RandomMoves(270)
		if late := cost(); b.State().Position.Ply() < 300 || late > early*3/2 {
			t.Errorf("%s: %d steps at the start, %d at ply %d", mode, early, late, b.State().Position.Ply())
		}
	}
}

func TestAFloodOfEvidenceLeavesTheReportReadable(t *testing.T) {
	t.Parallel()
	b := gametest.New(gametest.Config{}).Move("e4")
	var heads []protocol.Head
	for seq := range protocol.Seq(protocol.MaxRecords) {
		for version := range 4 {
			heads = append(heads, protocol.Head{Signer: protocol.Side(version % 2), Seq: seq + 1, BodyHash: protocol.Hash{byte(version)}, Sig: b.Chain(white)[0].Sig})
		}
	}
	b.AddHeadsUnchecked(heads)
	report, err := protocol.ParseReport(b.Report().JSON())
	if err != nil || len(report.Heads) != 4 || len(report.Records[white]) != 1 {
		t.Errorf("%d heads, %v; want only the proof of each fork", len(report.Heads), err)
	}
}

func TestTheLimitOnAChain(t *testing.T) {
	t.Parallel()
	b := gametest.New(gametest.Config{})
	over := protocol.Record{Signer: white, Seq: protocol.MaxRecords + 1, Op: protocol.OpAck}
	if _, err := b.Add(white, over.Wire()); !errors.Is(err, game.ErrLimit) {
		t.Errorf("a record past the limit: %v", err)
	}
	if err := b.AddHead(over.Sign(b.Keys[white], b.Genesis().Hash, protocol.Context{})); !errors.Is(err, game.ErrLimit) {
		t.Errorf("a head past the limit: %v", err)
	}
}

func BenchmarkHostileAtTheLimit(b *testing.B) {
	for _, hostile := range hostileGames {
		b.Run(hostile.name, func(b *testing.B) {
			report := hostile.build(protocol.MaxRecords)
			for _, f := range feeds {
				b.Run(f.name, func(b *testing.B) {
					for b.Loop() {
						g := f.feed(b, report)
						g.Verdict()
						b.ReportMetric(float64(g.Work()), "steps")
					}
				})
			}
		})
	}
}

// BenchmarkTry is the replay's share of a move, without its signature and its chess.
func BenchmarkTry(b *testing.B) {
	for _, plies := range []int{3, 300} {
		b.Run(fmt.Sprint("ply-", plies), func(b *testing.B) {
			g := gametest.New(gametest.Config{}).RandomMoves(plies)
			draft := g.Draft(g.State().Position.Turn(), 0)
			for b.Loop() {
				g.Try(draft)
			}
		})
	}
}
