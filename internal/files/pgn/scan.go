package pgn

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	tagPair
	word // a move, its number, a NAG or a result
	comment
	unclosedComment
	opening
	closing
)

type token struct {
	kind       tokenKind
	name, text string // name is a tag's
	at, line   int
	startsLine bool
}

// scanner cuts text, whose lines end in \n, into tokens. It refuses nothing.
type scanner struct {
	text     string
	at, line int
}

func (s *scanner) next() token {
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		if rest[0] == '\n' {
			s.line++
		}
		if size := blankSize(rest); size > 0 {
			s.at += size
			continue
		}
		t := token{at: s.at, line: s.line, startsLine: s.at == 0 || s.text[s.at-1] == '\n'}
		size := t.scan(rest)
		s.at += size
		if t.kind == comment || t.kind == unclosedComment {
			s.line += strings.Count(rest[:size], "\n")
		}
		if t.kind != endOfText {
			return t
		}
	}
	return token{at: s.at, line: s.line}
}

// movesEnd reports whether only comments come before the next tag or the end.
func (s *scanner) movesEnd() bool {
	for ahead := *s; ; {
		if kind := ahead.next().kind; kind != comment {
			return kind == tagPair || kind == endOfText
		}
	}
}

const latin1Space = 0xa0

// blankSize takes for spaces also no-break ones, and the byte order marks that joined files have in their middle.
func blankSize(text string) int {
	switch {
	case text[0] <= ' ' || text[0] == latin1Space:
		return 1
	case text[0] < 0xc2:
		return 0
	case strings.HasPrefix(text, "\u00a0"):
		return len("\u00a0")
	case strings.HasPrefix(text, "\ufeff"):
		return len("\ufeff")
	}
	return 0
}

// scan returns the size of the token that rest starts with. For one that means nothing it leaves the kind unset.
func (t *token) scan(rest string) int {
	switch c := rest[0]; {
	case c == '%' && t.startsLine:
		return len(firstLine(rest))
	case c == ';':
		t.kind, t.text = comment, firstLine(rest)[1:]
		return 1 + len(t.text)
	case c == '{':
		return t.scanComment(rest)
	case c == '[':
		return t.scanTag(rest)
	case c == '(':
		t.kind = opening
	case c == ')':
		t.kind = closing
	case c == '*':
		t.kind, t.text = word, "*"
	case c <= '1' && (strings.HasPrefix(rest, "1 - 0") || strings.HasPrefix(rest, "0 - 1")):
		t.kind, t.text = word, rest[:1]+"-"+rest[4:5]
		return len("1 - 0")
	case c != '}' && c != ']' && c != ',':
		size := wordSize(rest)
		if after := rest[size:]; len(after) > 2 && after[0] == '(' && after[2] == ')' && (rest[size-1] == '1' || rest[size-1] == '8') &&
			strings.ContainsAny(after[1:2], "QRBN") { // the promotion a8(Q), which is no variation
			size += len("(Q") + wordSize(after[2:])
		}
		t.kind, t.text = word, rest[:size]
		return size
	}
	return 1
}

func wordSize(text string) int {
	size := 1
	for size < len(text) && !endsWord(text[size-1], text[size:]) {
		size++
	}
	return size
}

func endsWord(last byte, rest string) bool {
	switch rest[0] {
	case '{', '}', '(', ')', '[', ']', ';', '$', '*', ',':
		return true
	case '0', '1': // a result right behind the last move
		return last == '#' || last == '+'
	case latin1Space: // or a part of a character in UTF-8
		return last < utf8.RuneSelf
	}
	return blankSize(rest) > 0
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// nextGame is how a game's tags start. It ends a comment that lacks its brace, so that one game spoils no other.
const nextGame = "\n[Event \""

// scanComment also takes the inner braces that some programs write against the standard: {a {b} c} and {a \} b}.
func (t *token) scanComment(rest string) int {
	end, open := -1, 1
	for at := 0; open > 0; {
		gap := strings.IndexAny(rest[at+1:], "{}")
		if gap < 0 {
			gap = len(rest) - at - 1
		}
		brace := at + 1 + gap
		closes := brace < len(rest) && rest[brace] == '}'
		game := strings.Index(rest[at:brace], nextGame)
		switch {
		case end >= 0 && (!closes || game >= 0):
			open = 0
		case closes:
			if end = brace; rest[brace-1] != '\\' {
				open--
			}
		case game >= 0:
			t.kind = unclosedComment
			return at + game
		case brace == len(rest):
			t.kind = unclosedComment
			return brace
		default:
			open++
		}
		at = brace
	}
	t.kind, t.text = comment, rest[1:end]
	return end + 1
}

// scanTag reads [Name "value"]. Programs leave quotes and backslashes in a value unescaped, so it
// ends at a quote before a bracket, or else with its line.
func (t *token) scanTag(rest string) int {
	quote := 1 + strings.IndexAny(rest[1:], "\"[]\n")
	if quote == 0 || rest[quote] == '[' || rest[quote] == '\n' {
		return 1
	}
	t.name = strings.TrimSpace(rest[1:quote])
	if rest[quote] == ']' || t.name == "" || t.name[0] == '%' {
		return quote + 1 // such as [#], a diagram
	}
	t.kind = tagPair
	value, end, escaped := rest[quote+1:], 0, false
	for ; end < len(value) && value[end] != '\n'; end++ {
		if value[end] == '"' {
			after, closed := strings.CutPrefix(strings.TrimLeft(value[end+1:], " \t"), "]")
			if closed && (!escaped || after == "" || after[0] == '\n' || strings.HasPrefix(after, " [")) {
				t.text = value[:end]
				return len(rest) - len(after)
			}
		}
		escaped = !escaped && value[end] == '\\'
	}
	t.text = strings.TrimRight(value[:end], `"] `)
	return quote + 1 + end
}
