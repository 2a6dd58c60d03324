package pgn

import (
	"errors"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// table plays both sides of a game, on clocks that agree and with no delay between them.
type table struct {
	*testing.T
	game *game.Game
	keys [2]*keys.Private
	now  clocks.Millis
}

func sitDown(t *testing.T, white, black string, tc protocol.TimeControl) *table {
	const issued = 1_800_000_000
	a, b := keys.FromSeed([32]byte{1}), keys.FromSeed([32]byte{2})
	terms := protocol.Terms{Time: tc, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(tc, false, protocol.Offline)}
	challenge := protocol.NewChallenge(a, protocol.SelfIssue(a, white, issued), terms, protocol.Nonce{1})
	accept := protocol.NewAccept(b, protocol.SelfIssue(b, black, issued), challenge, protocol.Nonce{2})
	genesis := protocol.NewGenesis(a, challenge, accept, protocol.Nonce{1})
	return &table{T: t, game: game.New(genesis, game.Options{}), keys: [2]*keys.Private{a, b}}
}

func (t *table) sign(side protocol.Side, op protocol.Op) *game.Entry {
	t.Helper()
	entry, err := t.game.Sign(t.keys[side], game.Draft{Signer: side, Seen: t.game.Held()[side.Other()], At: t.now, Op: op})
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

// do signs a record and its acknowledgement.
func (t *table) do(side protocol.Side, op protocol.Op) {
	t.Helper()
	t.sign(side, op)
	t.sign(side.Other(), protocol.OpAck)
}

func (t *table) play(moves string, think clocks.Millis) {
	t.Helper()
	for text := range strings.FieldsSeq(moves) {
		p := t.game.State().Position
		m, err := p.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		code, _ := p.Code(m)
		t.now += think
		t.do(p.Turn(), code)
	}
}

func (t *table) text(date time.Time) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, t.game, date); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

var blitz = protocol.TimeControl{Initial: 300 * clocks.Second, Increment: 3 * clocks.Second}

func TestWrite(t *testing.T) {
	g := sitDown(t, `Ada "the \ rook"`, "李雷", blitz)
	g.play("e4 e5 Bc4 Nf6 Qh5 Nc6 Qxf7", 4250)
	want := `[Event "Casual blitz game"]
[Site "pawnterm"]
[Date "2027.01.02"]
[Round "-"]
[White "Ada \"the \\ rook\""]
[Black "李雷"]
[Result "1-0"]
[BlackKey "` + g.keys[protocol.Black].Public().Fingerprint() + `"]
[ECO "C24"]
[Ending "checkmate"]
[GameId "` + g.game.Genesis().ID.String() + `"]
[Opening "Bishop's Opening"]
[Termination "normal"]
[TimeControl "300+3"]
[Variation "Berlin Defense"]
[WhiteKey "` + g.keys[protocol.White].Public().Fingerprint() + `"]

1. e4 { [%clk 0:05:00] } 1... e5 { [%clk 0:05:00] } 2. Bc4 { [%clk 0:04:58.7] }
2... Nf6 { [%clk 0:04:58.7] } 3. Qh5 { [%clk 0:04:57.5] }
3... Nc6 { [%clk 0:04:57.5] } 4. Qxf7# { [%clk 0:04:56.2] } 1-0

`
	if got := g.text(time.Date(2027, 1, 2, 23, 0, 0, 0, time.UTC)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// endings finish a running game in which White is to move.
var endings = []struct {
	result, termination string
	finish              func(*table)
}{
	{"*", "unterminated", func(*table) {}},
	{"0-1", "normal", func(t *table) { t.do(protocol.White, protocol.OpResign) }},
	{"1/2-1/2", "normal", func(t *table) {
		t.do(protocol.White, protocol.OpDrawOffer)
		t.do(protocol.Black, protocol.OpDrawAccept)
	}},
	{"0-1", "time forfeit", func(t *table) {
		t.now += t.game.State().Clocks[protocol.White] + 1
		t.do(protocol.White, protocol.OpFlagged)
	}},
	{"1-0", "rules infraction", func(t *table) {
		twin := *t
		var err error
		if twin.game, err = game.Replay(t.game.Report(), game.Options{}); err != nil {
			t.Fatal(err)
		}
		t.sign(protocol.Black, protocol.OpDrawOffer)
		if _, err := t.game.Add(protocol.Black, twin.sign(protocol.Black, protocol.OpTakebackOffer).Wire); err != nil {
			t.Fatal(err)
		}
	}},
}

func TestEndings(t *testing.T) {
	for _, c := range endings {
		g := sitDown(t, "ada", "bo", protocol.TimeControl{Initial: 10 * clocks.Second, Increment: 100})
		g.play("e4 e5 Nf3 Nc6", 100)
		c.finish(g)
		text := g.text(time.Time{})
		for _, want := range []string{
			`[Result "` + c.result + `"]`, `[Termination "` + c.termination + `"]`, c.result + "\n\n",
			`[Date "????.??.??"]`, `[TimeControl "10+0.1"]`,
		} {
			if !strings.Contains(text, want) {
				t.Errorf("no %s in\n%s", want, text)
			}
		}
	}
}

func TestMovesTakenBackAreLeftOut(t *testing.T) {
	g := sitDown(t, "ada", "bo", blitz)
	g.play("e4 e5 Ke2", 100)
	g.do(protocol.White, protocol.OpTakebackOffer)
	g.do(protocol.Black, protocol.OpTakebackAccept)
	g.play("Nf3", 100)
	if text := g.text(time.Time{}); strings.Contains(text, "Ke2") || !strings.Contains(text, "2. Nf3") {
		t.Errorf("got\n%s", text)
	}
}

func TestClock(t *testing.T) {
	for left, want := range map[clocks.Millis]string{-5000: "0:00:00", 99: "0:00:00", 59_999: "0:00:59.9", 10_810_000: "3:00:10"} {
		if got := clock(left); got != want {
			t.Errorf("%d: got %s, want %s", left, got, want)
		}
	}
}

func TestWriteReportsAFailure(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	if err := Write(w, sitDown(t, "ada", "bo", blitz).game, time.Time{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// hundredGames also returns the moves and results that the text should hold.
func hundredGames(t *testing.T) (text string, words []string) {
	names := []string{
		"ada", `"`, `back\`, `\"] 1-0 [Event "`, "{ ; % $1 (", "李雷", "Ælfrēd Ωmega", "مريم", "🙂",
		"a\n[Result \"0-1\"]", "\x1b[2J\u202eevil", "\u200b", strings.Repeat("w", protocol.MaxName),
	}
	chance := rand.New(rand.NewPCG(1, 1))
	for i := range 100 {
		g := sitDown(t, names[i%len(names)], names[i/8], blitz)
		plies := 2 * (i % 10)
		if i%10 == 9 {
			plies = 300 // long enough for promotions and for rooks that need telling apart
		}
		for p := g.game.State().Position; p.Ply() < plies && p.Ending() == 0; p = g.game.State().Position {
			m := p.Legal()[chance.IntN(len(p.Legal()))]
			words = append(words, p.SAN(m))
			g.play(m.UCI(), clocks.Millis(chance.IntN(3000)))
		}
		if g.game.State().Phase == game.Running {
			endings[i/10%len(endings)].finish(g)
		}
		text += g.text(time.Unix(1_800_000_000, 0))
		words = append(words, Result(g.game.State()).String())
	}
	return text, words
}

func TestPgnExtractReadsAHundredGames(t *testing.T) {
	text, words := hundredGames(t)
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > maxLine || strings.ContainsAny(line, "\x1b\u202e\u200b") {
			t.Errorf("the line %q", line)
		}
	}
	// It writes each move anew in its own SAN, which checks ours.
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "pgn-extract"), "--quiet", "--notags", "-C", "--nomovenumbers")
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%v: %s", err, &complaints)
	}
	if got := strings.Fields(string(out)); !slices.Equal(got, words) {
		t.Errorf("it read %d moves and results of %d, or spells one differently", len(got), len(words))
	}
}
