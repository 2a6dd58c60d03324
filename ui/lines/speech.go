package lines

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

func spokenClock(left clocks.Millis) string {
	seconds := max(0, left) / clocks.Second
	switch {
	case seconds < 60:
		return view.Counted(seconds, "second")
	case seconds%60 == 0:
		return view.Counted(seconds/60, "minute")
	}
	return view.Counted(seconds/60, "minute") + " " + view.Counted(seconds%60, "second")
}

func spokenTime(control protocol.TimeControl) string {
	switch increment := control.Increment; {
	case increment == 0:
		return spokenClock(control.Initial)
	case increment%clocks.Second == 0:
		return spokenClock(control.Initial) + " plus " + spokenClock(increment) + " a move"
	default:
		return fmt.Sprintf("%s plus %g seconds a move", spokenClock(control.Initial), increment.Duration().Seconds())
	}
}

// spokenMove avoids notation, which a screen reader garbles.
func spokenMove(ply game.Ply) string {
	before, m := ply.Position.Parent(), ply.Move
	var words string
	switch victim := before.Victim(m); {
	case strings.HasPrefix(ply.SAN, "O-O-O"):
		words = "castles queenside"
	case strings.HasPrefix(ply.SAN, "O-O"):
		words = "castles kingside"
	case victim == board.None:
		words = fmt.Sprintf("%s %s to %s", before.At(m.From).Kind, m.From, m.To)
	default:
		words = fmt.Sprintf("%s %s takes %s on %s", before.At(m.From).Kind, m.From, victim, m.To)
		if before.At(m.To).Kind == board.None {
			words += " en passant"
		}
	}
	if m.Promotion != board.None {
		words += ", promotes to " + m.Promotion.String()
	}
	if ply.Position.Ending() == protocol.Checkmate {
		return words + ", checkmate"
	}
	if ply.Position.InCheck() {
		return words + ", check"
	}
	return words
}

func spokenPly(t *view.Table, ply game.Ply) string {
	mover := ply.Position.Turn().Other()
	if mover == t.Side && !t.Spectating {
		return "You: " + spokenMove(ply) + "."
	}
	said := fmt.Sprintf("%s: %s.", t.Name(mover), spokenMove(ply))
	if !t.Spectating && t.MyTurn() {
		said += " Your move, with " + spokenClock(ply.Clocks[t.Side]) + "."
	}
	return said
}

func whoseTurn(t *view.Table) string {
	switch {
	case t.State.Phase != game.Running:
		return ""
	case !t.Spectating && t.MyTurn():
		return "Your move."
	}
	return t.Name(t.State.Position.Turn()) + " to move."
}

func spokenMoves(t *view.Table) string {
	var moves []string
	for i, ply := range t.State.Plies() {
		if i%2 == 0 {
			moves = append(moves, fmt.Sprintf("%d: %s;", i/2+1, spokenMove(ply)))
		} else {
			moves = append(moves, spokenMove(ply)+".")
		}
	}
	if len(moves) == 0 {
		return "No moves yet."
	}
	return strings.TrimRight(strings.Join(moves, " "), ";.") + "."
}

func spokenClocks(t *view.Table, now clocks.Millis) string {
	return fmt.Sprintf("White, %s: %s. Black, %s: %s.",
		t.Name(protocol.White), spokenClock(t.Clock(protocol.White, now)), t.Name(protocol.Black), spokenClock(t.Clock(protocol.Black, now)))
}

func spokenLastMove(t *view.Table) string {
	ply, ok := t.State.LastPly()
	if !ok {
		return "No moves yet."
	}
	return sentences(t.Name(ply.Position.Turn().Other())+": "+spokenMove(ply)+".", whoseTurn(t))
}

// spokenPosition says where the pieces of one kind stand or, if piece is "", all of them.
func spokenPosition(t *view.Table, piece string) (string, error) {
	kinds := []board.Kind{board.King, board.Queen, board.Rook, board.Bishop, board.Knight, board.Pawn}
	if piece != "" {
		word, letter := strings.TrimSuffix(strings.ToLower(piece), "s"), slices.Index([]string{"k", "q", "r", "b", "n", "p"}, strings.ToLower(piece))
		i := max(letter, slices.IndexFunc(kinds, func(kind board.Kind) bool { return kind.String() == word }))
		if i < 0 {
			return "", fmt.Errorf("%s is not a piece; there are king, queen, rook, bishop, knight and pawn", protocol.Printable(piece, view.NameCells))
		}
		kinds = kinds[i : i+1]
	}
	return sentences("White: "+spokenPieces(t, protocol.White, kinds)+".", "Black: "+spokenPieces(t, protocol.Black, kinds)+".", whoseTurn(t)), nil
}

func spokenPieces(t *view.Table, side protocol.Side, kinds []board.Kind) string {
	var said []string
	for _, kind := range kinds {
		var squares []string
		for i := range 64 {
			if square := board.SquareAt(i/8, i%8); t.State.Position.At(square) == (board.Piece{Side: side, Kind: kind}) {
				squares = append(squares, square.String())
			}
		}
		if len(squares) == 1 {
			said = append(said, kind.String()+" "+squares[0])
		} else if len(squares) > 1 {
			said = append(said, kind.String()+"s "+strings.Join(squares, ", "))
		}
	}
	return cmp.Or(strings.Join(said, "; "), "no "+kinds[0].String())
}

func spokenHelp() string {
	help := []string{"Type a move, such as e4, Nf3 or g1f3, or a command."}
	for _, c := range view.SlashCommands(view.Lines) {
		help = append(help, c.Name+": "+c.Help+".")
	}
	return strings.Join(append(help, "pawnterm exits after one game, unless --games asks for more. Control C stops it, and leaves a game open to resume."), "\n")
}
