package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// The limits on what is read.
const (
	MaxFile    = 256 << 20
	MaxGames   = 1_000_000
	MaxPlies   = 20_000 // the rules end every game before that
	MaxNesting = 1000
	MaxTags    = 200
)

// Game is a game of a PGN file. Nobody has signed it, and all its text is someone else's.
type Game struct {
	Line   int // where it starts, from 1
	Result protocol.Result
	Plies  int
	End    board.Diagram
	Err    error // why it can't be read to its end, with the line

	tags []tag
	text string
}

// Tag is a tag's value, or "" if it is missing or unknown.
func (g *Game) Tag(name string) string {
	at := slices.IndexFunc(g.tags, func(t tag) bool { return strings.EqualFold(t.name, name) })
	if at < 0 || strings.Trim(g.tags[at].value, "?. ") == "" {
		return ""
	}
	return strings.TrimSpace(decode(unescape.Replace(g.tags[at].value)))
}

// Player is a side's name, or "?".
func (g *Game) Player(side protocol.Side) string { return cmp.Or(g.Tag(side.String()), "?") }

var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// decode reads what is not UTF-8 as the standard's Latin-1, in the form that Windows programs write.
func decode(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text)
	}
	return text
}

// MayGoOn reports whether this is pawnterm's export of a game that had not ended.
func (g *Game) MayGoOn() bool {
	return g.Tag("Site") == site && g.Tag("GameId") != "" && g.Tag("Ending") == "" && g.Result == protocol.NoResult
}

// Read returns the games of a file in order. A game that is bad has an Err, and the next is read all the same.
func Read(r io.Reader) (iter.Seq[*Game], error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxFile+1))
	if err != nil {
		return nil, err
	}
	if len(file) > MaxFile {
		return nil, fmt.Errorf("it is over %d MB; split it into smaller files", MaxFile>>20)
	}
	if file, err = protocol.Text(file); err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(file), "\r\n", "\n"), "\r", "\n")
	return func(yield func(*Game) bool) {
		p := parser{scanner: scanner{text: text, line: 1}}
		for count := 1; ; count++ {
			g := p.readGame()
			if g != nil && count > MaxGames {
				g.Err = fmt.Errorf("line %d: the file has over %d games; split it to read the rest", g.Line, MaxGames)
			}
			if g == nil || !yield(g) || count > MaxGames {
				return
			}
		}
	}, nil
}

// parser reads one game after another, and plays each main line. Variations are not played.
type parser struct {
	scanner
	game     *Game
	inMoves  bool // the tags are over
	romance  bool // a move has shown the letters to be French, Spanish or Italian
	nesting  int
	openedAt token           // the outermost variation
	steps    *[]recordedStep // if not nil, gets the moves and what is said about them
}

// readGame returns nil at the end of the text.
func (p *parser) readGame() *Game {
	p.game, p.inMoves, p.romance, p.nesting = nil, false, false, 0
	var start, last token
	for {
		before := p.scanner
		t := p.next()
		if p.game == nil && t.kind == endOfText {
			return nil
		}
		if p.game == nil && !startsGame(t) {
			continue // a title, or a comment after the result
		}
		if p.game == nil {
			p.game, start = &Game{Line: t.line}, t
		}
		if t.kind == endOfText || t.kind == tagPair && p.startsNextGame(t, last) {
			p.scanner = before
			break
		}
		if last = t; p.take(t) {
			break
		}
	}
	p.beginMoves(last)
	if p.nesting > 0 {
		p.fail(p.openedAt, errors.New("this variation is never closed"))
	}
	if result, ok := results[strings.ReplaceAll(p.game.Tag("Result"), " ", "")]; ok && result != protocol.NoResult {
		p.game.Result = result
	}
	p.game.text = p.text[start.at:p.at]
	return p.game
}

// startsGame takes a tag or, for a game without tags, a numbered move or a first move at the start of a line.
func startsGame(t token) bool {
	if t.kind != word {
		return t.kind == tagPair
	}
	move := withoutNumber(t.text)
	if move != t.text {
		return strings.Contains(t.text, ".") && (move == "" || move[0] > '9') || t.text == "1" && t.startsLine
	}
	start := startDiagram()
	return t.startsLine && playPlain(&start, move) != board.Null
}

// startsNextGame also parts games that have nothing but tags.
func (p *parser) startsNextGame(t, last token) bool {
	return p.inMoves || (t.line > last.line+1 || t.name == "Event") && slices.ContainsFunc(p.game.tags, func(have tag) bool { return have.name == t.name })
}

func (p *parser) fail(at token, err error) {
	if p.game.Err == nil {
		p.game.Err = fmt.Errorf("line %d: %w", at.line, err)
	}
}

var results = map[string]protocol.Result{
	"1-0": protocol.WhiteWins, "1–0": protocol.WhiteWins, "1:0": protocol.WhiteWins,
	"0-1": protocol.BlackWins, "0–1": protocol.BlackWins, "0:1": protocol.BlackWins,
	"1/2-1/2": protocol.Draw, "1/2–1/2": protocol.Draw, "1/2": protocol.Draw, "0.5-0.5": protocol.Draw,
	"½-½": protocol.Draw, "½–½": protocol.Draw, "½:½": protocol.Draw, "*": protocol.NoResult,
}

// take reports whether the token ends the game.
func (p *parser) take(t token) (over bool) {
	switch {
	case t.kind == tagPair && len(p.game.tags) == MaxTags:
		p.fail(t, fmt.Errorf("a game has at most %d tags", MaxTags))
	case t.kind == tagPair:
		p.game.tags = append(p.game.tags, tag{t.name, t.text})
	case t.kind == unclosedComment:
		p.beginMoves(t)
		p.fail(t, errors.New("this comment is never closed"))
	case t.kind == opening:
		if p.nesting++; p.nesting == 1 {
			p.openedAt = t
		} else if p.nesting > MaxNesting {
			p.fail(t, fmt.Errorf("variations are nested over %d deep", MaxNesting))
		}
	case t.kind == closing && p.nesting > 0:
		if p.nesting--; p.nesting == 0 {
			p.note(p.text[p.openedAt.at:p.at], true)
		}
	case p.nesting > 0:
	case t.kind == comment:
		p.note(t.text, false)
	case t.kind == word:
		return p.takeWord(t)
	}
	return false
}

func (p *parser) takeWord(t token) (over bool) {
	p.beginMoves(t)
	text := decode(t.text)
	if text[0] <= '1' || text[0] >= utf8.RuneSelf {
		if result, ok := results[text]; ok {
			p.game.Result = result
			return true
		}
		// A game lost by default ends in 0-0 or --+, which would be castling and a null move.
		if text[0] <= '0' && text == p.game.Tag("Result") && p.movesEnd() {
			return true
		}
	}
	if text = withoutNumber(text); text == "" || p.game.Err != nil {
		return false
	}
	m, moved, err := p.play(text)
	switch {
	case err != nil:
		p.fail(t, err)
	case moved && p.game.Plies == MaxPlies:
		p.fail(t, fmt.Errorf("a game has at most %d plies", MaxPlies))
	case moved:
		p.game.Plies++
	}
	if p.steps != nil && p.game.Err == nil {
		p.record(m, moved, text)
	}
	return false
}

func (p *parser) beginMoves(at token) {
	if p.inMoves {
		return
	}
	p.inMoves, p.game.End = true, startDiagram()
	start, err := p.game.start()
	if at.line = p.game.Line; err != nil {
		p.fail(at, err)
	} else if start != board.Start() {
		p.game.End = start.Diagram()
	}
}
