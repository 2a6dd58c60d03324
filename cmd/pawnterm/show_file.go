package main

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"pawnterm/internal/files/pgn"
	"pawnterm/protocol"
)

// namesFile tells a file from a stored game, whose name is hex or "last".
func namesFile(arg string) bool {
	if strings.Trim(strings.ToLower(arg), "0123456789abcdef ") == "" || strings.EqualFold(arg, "last") {
		return false
	}
	_, err := os.Stat(arg)
	return err == nil || arg == "-" || strings.HasSuffix(strings.ToLower(arg), ".pgn")
}

// readPGN returns at least one game, which may be bad.
func (a *app) readPGN(path string) (iter.Seq[*pgn.Game], error) {
	input := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, badInput(err)
		}
		defer file.Close()
		input = file
	}
	games, err := pgn.Read(input)
	if err != nil {
		return nil, badInput(fmt.Errorf("%s: %w", path, err))
	}
	for range games {
		return games, nil
	}
	return nil, badInput(withHint(fmt.Errorf("%s holds no game in PGN", path), "To see a report or a compact game, add it with `pawnterm import FILE` first."))
}

// shownGame is a line of `show --json`.
type shownGame struct {
	White    string `json:"white"`
	Black    string `json:"black"`
	Result   string `json:"result"`
	Plies    int    `json:"plies"`
	FEN      string `json:"fen"`
	Verified bool   `json:"verified"`
}

func (a *app) printFileGames(path string) error {
	games, err := a.readPGN(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(a.stdout)
	var failure error
	for g := range games {
		if g.Err != nil {
			err, failure = out.Flush(), exitWith(exitBadInput)
			a.warn(fmt.Errorf("%s, %w", path, g.Err))
		} else {
			err = writeJSONLine(out, shownGame{g.Player(protocol.White), g.Player(protocol.Black), g.Result.String(), g.Plies, g.End.FEN(), false})
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(out.Flush(), failure)
}

func (a *app) printStoredGame(id protocol.GameID) error {
	g, _, err := a.collection().Replay(id)
	if err != nil {
		return err
	}
	state, players := g.State(), g.Genesis().Players
	return writeJSONLine(a.stdout, shownGame{
		players[protocol.White].User, players[protocol.Black].User, pgn.Result(state).String(),
		state.Position.Ply(), state.Position.FEN(), len(g.Rejected()) == 0,
	})
}
