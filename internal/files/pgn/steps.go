package pgn

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Step is a position of a game's main line, with what the file says about the move that led to it.
type Step struct {
	Position *board.Position
	Glyph    string // such as "!" or "?!"
	Comment  string // with any variations, safe to print
	Eval     string // as in [%eval]
	// The mover's clock after the move and the time that the move took, or Unknown.
	Clock, Think clocks.Millis
}

// Unknown is a time that the file does not give.
const Unknown clocks.Millis = -1

// maxComment is how many cells of one move's comments are kept.
const maxComment = 4000

// glyphs is by NAG.
var glyphs = []string{"", "!", "?", "!!", "??", "!?", "?!"}

// recordedStep is a Step as the file has it.
type recordedStep struct {
	move                 board.Move
	glyph                string
	comments, variations []string
}

func (p *parser) record(m board.Move, moved bool, text string) {
	if moved {
		*p.steps = append(*p.steps, recordedStep{move: m})
	}
	glyph := text[len(strings.TrimRight(text, "!?")):]
	if nag, err := strconv.Atoi(strings.TrimPrefix(text, "$")); text[0] == '$' && err == nil && nag > 0 && nag < len(glyphs) {
		glyph = glyphs[nag]
	}
	if glyph != "" && len(glyph) <= 2 {
		(*p.steps)[len(*p.steps)-1].glyph = glyph
	}
}

func (p *parser) note(text string, variation bool) {
	if p.steps == nil || p.game.Err != nil {
		return
	}
	if last := &(*p.steps)[len(*p.steps)-1]; variation {
		last.variations = append(last.variations, decode(text))
	} else {
		last.comments = append(last.comments, decode(text))
	}
}

// Steps is the first position, and one more for each ply that could be read. It is empty if there is no first position.
func (g *Game) Steps() []Step {
	position, err := g.start()
	if err != nil {
		return nil
	}
	recorded := []recordedStep{{}}
	(&parser{scanner: scanner{text: g.text}, steps: &recorded}).readGame()
	steps := make([]Step, len(recorded))
	for i, r := range recorded {
		if i > 0 && r.move == board.Null {
			position, _ = position.Pass()
		} else if i > 0 {
			position, _ = position.After(r.move)
		}
		if position == nil { // its counters have passed what a FEN may hold
			return steps[:i]
		}
		steps[i] = r.step(position)
	}
	g.deduceThinks(steps)
	return steps
}

var (
	command = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[%(\w+)\s*([^\]]*)\]`) })
	markup  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[%[^\]]*\]|\[#\]|\$\d+|[{}]`) })
)

func (r recordedStep) step(position *board.Position) Step {
	s, comments := Step{Position: position, Glyph: r.glyph, Clock: Unknown, Think: Unknown}, strings.Join(r.comments, " ")
	for _, found := range command().FindAllStringSubmatch(comments, -1) {
		switch value := strings.TrimSpace(found[2]); found[1] {
		case "eval":
			s.Eval = protocol.Printable(value, maxValue)
		case "clk":
			s.Clock = parseClock(value)
		case "emt":
			s.Think = parseClock(value)
		case "timestamp": // chess.com's, in tenths
			if think := parseClock(value); think != Unknown {
				s.Think = think / 10
			}
		}
	}
	prose := markup().ReplaceAllString(comments+" "+strings.Join(r.variations, " "), "")
	s.Comment = protocol.Printable(strings.Join(strings.Fields(prose), " "), maxComment)
	return s
}

// parseClock reads H:MM:SS.T, or the end of that.
func parseClock(text string) clocks.Millis {
	parts := strings.Split(text, ":")
	if len(parts) > 3 {
		return Unknown
	}
	span := ""
	for i, part := range parts {
		span += part + string("hms"[3-len(parts)+i])
	}
	d, err := time.ParseDuration(span)
	if err != nil || d < 0 {
		return Unknown
	}
	return clocks.MillisOf(d)
}

// deduceThinks takes the time of each move from the clocks, and gives the first position the time control's.
func (g *Game) deduceThinks(steps []Step) {
	initial, increment, _ := strings.Cut(g.Tag("TimeControl"), "+")
	steps[0].Clock = parseClock(initial)
	for i := 1; i < len(steps); i++ {
		before := steps[max(0, i-2)].Clock
		if s := &steps[i]; s.Think == Unknown && s.Clock != Unknown && i <= 2 {
			s.Think = 0 // first moves are free on most servers
		} else if s.Think == Unknown && s.Clock != Unknown && before != Unknown {
			s.Think = max(0, before-s.Clock+max(0, parseClock(increment)))
		}
	}
}
