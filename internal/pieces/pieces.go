// Package pieces holds the one set of chess pieces, which the hall's page and
// the terminal's pictures both show.
package pieces

import _ "embed" // the outlines

// SVG is an svg element with one symbol for each piece, whose id is its letter in
// lower case. A shape is filled and outlined, unless its class is "line" (an
// engraved line) or "dot" (an eye).
//
//go:embed pieces.svg
var SVG string
