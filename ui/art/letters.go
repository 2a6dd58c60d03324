package art

import (
	_ "embed" // the drawings
	"strings"
	"sync"
)

// letters has the digits 0 to 9, a colon and a point in two sizes, then the wordmark.
//
//go:embed letters.txt
var letters string

var letterSets = sync.OnceValue(func() [][]Sprite { return parseSheet(letters) })

// Font is a size of clock digits.
type Font uint8

// The fonts.
const (
	Medium Font = iota
	Large
)

// Digit draws a digit, a colon or a point.
func (f Font) Digit(char byte) Sprite {
	return letterSets()[f][strings.IndexByte("0123456789:.", char)]
}

// Width is the room that text takes, with a pixel between its characters.
func (f Font) Width(text string) int {
	width := len(text) - 1
	for i := range text {
		width += f.Digit(text[i]).Width()
	}
	return width
}

// Height is in pixels.
func (f Font) Height() int { return len(f.Digit('0')) }

// Wordmark draws "pawn" and "term".
func Wordmark() (pawn, term Sprite) {
	words := letterSets()[Large+1]
	return words[0], words[1]
}

// capitals has the characters of capitalOrder, as high as the Medium digits.
//
//go:embed capitals.txt
var capitals string

const capitalOrder = `ABCDEFGHIJKLMNOPQRSTUVWXYZ,;'"()-% ?_`

var capitalSet = sync.OnceValue(func() []Sprite { return parseSheet(capitals)[0] })

// capital draws a question mark for a character that the sheets lack.
func capital(char rune) Sprite {
	if strings.ContainsRune("0123456789:.", char) {
		return Medium.Digit(byte(char))
	}
	if i := strings.IndexRune(capitalOrder, char); i >= 0 {
		return capitalSet()[i]
	}
	return capital('?')
}

// HasCapitals reports whether Capitals can draw all of text.
func HasCapitals(text string) bool {
	return strings.Trim(strings.ToUpper(text), capitalOrder+"0123456789:.") == ""
}

// Capitals draws one line of text in large capitals, with a pixel after each.
func Capitals(text string) Sprite {
	line := make(Sprite, Medium.Height())
	for _, char := range strings.ToUpper(text) {
		for y, row := range capital(char) {
			line[y] = append(append(line[y], row...), Clear)
		}
	}
	return line
}
