package drill

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

const (
	castlingLine  = "e4 d5 Nf3 Nc6 Be2 Be6 d3 Qd7 O-O O-O-O Re1 Re8"
	enPassantLine = "e4 a5 e5 d5 exd6 a4 b4 axb3 cxb3 cxd6"
	promotionLine = "a4 h5 a5 h4 a6 h3 axb7 hxg2 bxa8=%[1]s gxh1=%[1]s e3 e6"
	// The first of its three positions follows a double step that no pawn can take.
	threefoldLine = "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1"
	// stalemateLine is Sam Loyd's.
	stalemateLine = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"
	bareKingsLine = "e4 d5 exd5 Qxd5 Bd3 Qxa2 Bxh7 Qxb1 Bxg8 Qxc2 Bxf7+ Kxf7 Rxa7 Qxc1 Rxb7 Rxh2 Rxb8 Rxg2 " +
		"Qxc1 Rxg1+ Rxg1 Rxb8 Qxc7 Rxb2 Qxc8 Rxd2 Qxf8+ Kxf8 Rxg7 Rxf2 Rxe7 Kxe7 Kxf2"
)

// boardDrills test the peer's chess. All but the first need it to play given moves.
func boardDrills() []Drill {
	drills := []Drill{{
		Name: "whole-game", Title: "A game to its end on the board",
		Trick:    "The grader plays on until the board ends the game. It castles, promotes and takes en passant when it can.",
		Expected: agreed, NeedsMoves: true, script: wholeGame,
	}, {
		Name: "castling", Title: "Castling",
		Trick:    "In two games, each player castles on each side.",
		Expected: resigned, NotLive: needsUser, script: func(s *stage) string {
			if first := lineOf(protocol.White, castlingLine)(s); first != resigned {
				return first
			}
			return lineOf(protocol.Black, castlingLine)(s)
		},
	}, {
		Name: "en-passant", Title: "En passant",
		Trick:    "Each player takes en passant.",
		Expected: resigned, NotLive: needsUser, script: lineOf(protocol.White, enPassantLine),
	}}
	for _, piece := range []board.Kind{board.Queen, board.Rook, board.Bishop, board.Knight} {
		drills = append(drills, Drill{
			Name: "promotion-" + piece.String(), Title: "Promotion to a " + piece.String(),
			Trick:    fmt.Sprintf("Each player promotes to a %s.", piece),
			Expected: resigned, NotLive: needsUser, script: lineOf(protocol.White, fmt.Sprintf(promotionLine, piece.Letter())),
		})
	}
	return append(drills, []Drill{{
		Name: "giving-mate", Title: "The peer mates",
		Trick:    "The peer gives checkmate.",
		Expected: "closed: the grader loses by checkmate", NotLive: needsUser, script: lineOf(protocol.White, foolsMate),
	}, {
		Name: "being-mated", Title: "The peer is mated",
		Trick:    "The grader gives checkmate.",
		Expected: "closed: the grader wins by checkmate", NotLive: needsUser, script: lineOf(protocol.Black, foolsMate),
	}, {
		Name: "stalemate", Title: "Stalemate",
		Trick:    "The peer is left with no legal move.",
		Expected: "closed: drawn by stalemate", NotLive: needsUser, script: lineOf(protocol.White, stalemateLine),
	}, {
		Name: "threefold", Title: "Threefold repetition",
		Trick:    "A position stands three times, the first after a double step that no pawn can take.",
		Expected: "closed: drawn by threefold", NotLive: needsUser, script: lineOf(protocol.White, threefoldLine),
	}, {
		Name: "bare-kings", Title: "Insufficient material",
		Trick:    "Everything is captured, in 17 moves.",
		Expected: "closed: drawn by insufficient_material", NotLive: needsUser, script: lineOf(protocol.White, bareKingsLine),
	}, {
		Name: "fifty-moves", Title: "The fifty-move rule",
		Trick:    "Each player makes 50 moves with no capture and no pawn's move.",
		Expected: "closed: drawn by fifty_moves", NotLive: needsUser,
		script: func(s *stage) string { return lineOf(protocol.White, quietLine())(s) },
	}}...)
}

// lineOf is a script that plays a line. The grader resigns if that leaves the game open.
func lineOf(side protocol.Side, line string) func(*stage) string {
	return func(s *stage) string {
		s.beginFair(setup{side: side, line: line})
		plies := len(strings.Fields(line))
		for s.state().Position.Ply() < plies && s.myTurn() && s.state().Position.Ply() < plies {
			s.move()
		}
		s.say("%d plies of %d are played.", s.state().Position.Ply(), plies)
		return s.resign()
	}
}

// quietLine reaches the fifty-move rule from the start, and repeats no position.
func quietLine() string {
	var moves []string
	for position := board.Start(); position.Ending() == 0; {
		options := rotated(position)
		move := options[slices.IndexFunc(options, func(m board.Move) bool {
			after, _ := position.After(m)
			return position.At(m.From).Kind != board.Pawn && position.Victim(m) == board.None && !after.Repeated() && !after.InCheck()
		})]
		moves = append(moves, position.SAN(move))
		position, _ = position.After(move)
	}
	return strings.Join(moves, " ")
}

func wholeGame(s *stage) string {
	const mostMoves = 200
	s.beginFair(setup{side: protocol.Black, line: operaGame})
	for moves := 0; moves < mostMoves && s.myTurn(); moves++ {
		if s.live == nil || s.cued() {
			s.move()
		} else {
			s.signDraft(s.draftOf(eventful(s.state().Position)))
		}
	}
	s.say("After %d plies, %s.", s.state().Position.Ply(), s.verdictOf(s.r.Game()))
	s.resign()
	return agreed
}

// eventful prefers the moves that an app is likeliest to get wrong, and then those that bring the end nearer.
func eventful(position *board.Position) board.Move {
	rank := func(m board.Move) int {
		after, _ := position.After(m)
		mover, captures := position.At(m.From).Kind, position.Victim(m) != board.None
		enPassant := captures && position.At(m.To).Kind == board.None
		castles := mover == board.King && max(m.From.File()-m.To.File(), m.To.File()-m.From.File()) == 2
		return slices.Index([]bool{after.Ending() != 0, enPassant, castles, m.Promotion != board.None, captures, mover == board.Pawn, true}, true)
	}
	return slices.MinFunc(rotated(position), func(a, b board.Move) int { return rank(a) - rank(b) })
}
