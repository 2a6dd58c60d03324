package theme

// Role is what a colour is for. Screens draw in roles, and a Look colours them.
type Role uint8

// The roles of text and panels.
const (
	Default Role = iota // the terminal's own foreground or background
	Muted
	Rule // borders
	Accent
	Digits // of the running clock
	Good
	Note // of a small fault
	Warn
	Bad
	Surface // a panel's background
	OnSurface
	AccentFill
	OnAccent
	LowTime // as a background it is shown in reverse video, which suits any terminal's red

	whitePiece
	whiteShade
	whiteLine
	blackPiece
	blackShade
	blackLine

	// Frame surrounds the board.
	Frame
	// Cursor frames the square under the keyboard's cursor or a dragged piece.
	Cursor
	squares
	roleCount = squares + 2*Role(tintCount)
)

// Tint is a mark that colours a whole square.
type Tint uint8

// The tints. Target is also the colour of the dot on a square that a piece can reach.
const (
	Plain Tint = iota
	LastMove
	Selected
	Premove
	Check
	Target
	tintCount
)

// Square is the background of a square.
func Square(dark bool, tint Tint) Role {
	role := squares + 2*Role(tint)
	if dark {
		role++
	}
	return role
}

// Paint is the colours of one side's pieces.
type Paint struct{ Body, Shade, Line Role }

// Pieces is the paint of Black's pieces, or of White's.
func Pieces(black bool) Paint {
	if black {
		return Paint{blackPiece, blackShade, blackLine}
	}
	return Paint{whitePiece, whiteShade, whiteLine}
}
