package art

import (
	_ "embed" // the drawings
	"strings"
	"sync"
)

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
