package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// positionCommand gives the whole game, so that the engine can see repetitions.
func positionCommand(p *board.Position) string {
	line, words := p.Line(), []string{"position", "startpos"}
	for i, at := range slices.Backward(line) {
		if _, moved := at.LastMove(); !moved { // UCI has no null move in a game
			line = line[i:]
			break
		}
	}
	if line[0] != board.Start() {
		words = []string{"position", "fen", line[0].FEN()}
	}
	if len(line) > 1 {
		words = append(words, "moves")
	}
	for _, next := range line[1:] {
		m, _ := next.LastMove()
		words = append(words, m.UCI())
	}
	return strings.Join(words, " ")
}

// parseBestMove reads the words after "bestmove".
func parseBestMove(fields []string, p *board.Position) (board.Move, error) {
	text := cmp.Or(fields...)
	if m, ok := moveNamed(text, p); ok {
		return m, nil
	}
	return board.Move{}, fmt.Errorf("played the illegal move %.20q in the position %s", text, p.FEN())
}

// maxPlies is how much of a line is kept. Its end is the least sound part.
const maxPlies = 12

// ParseLine reads moves in UCI for as long as they are legal.
func ParseLine(words []string, p *board.Position) (line []board.Move) {
	for _, word := range words[:min(len(words), maxPlies)] {
		m, ok := moveNamed(word, p)
		if !ok {
			break
		}
		line = append(line, m)
		p, _ = p.After(m)
	}
	return line
}

// moveNamed finds a legal move by its UCI name. Some engines write castling as e1h1.
func moveNamed(text string, p *board.Position) (board.Move, bool) {
	for _, m := range p.Legal() {
		for _, corner := range [...]int{0, 7} {
			onRook := board.Move{From: m.From, To: board.SquareAt(corner, m.From.Rank())}
			if strings.EqualFold(m.UCI(), text) || p.AsCastling(onRook) == m && strings.EqualFold(onRook.UCI(), text) {
				return m, true
			}
		}
	}
	return board.Move{}, false
}

// parseScore reads the main line's score from an info line. UCI gives it from the mover's side.
func parseScore(fields []string, mover protocol.Side) (Score, bool) {
	if free := slices.Index(fields, "string"); free >= 0 {
		fields = fields[:free]
	}
	at, variation := slices.Index(fields, "score"), slices.Index(fields, "multipv")
	if at < 1 || fields[0] != "info" || at+2 >= len(fields) ||
		variation >= 0 && variation+1 < len(fields) && fields[variation+1] != "1" {
		return Score{}, false
	}
	n, err := strconv.ParseInt(fields[at+2], 10, 31)
	if fields[at+1] == "mate" {
		return mate(mover, int(n)), err == nil
	}
	return advantage(mover, Centipawns(n)), err == nil && fields[at+1] == "cp"
}
