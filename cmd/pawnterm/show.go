package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"pawnterm/cmd/pawnterm/console"
	"pawnterm/protocol"
	"pawnterm/ui"
	"pawnterm/ui/term"
)

func showCommand(a *app) *cobra.Command {
	cmd := a.withJSON("print a line of JSON for each game, without a terminal", &cobra.Command{
		Use:   "show {GAME | FILE.pgn}",
		Short: "Review a stored game or a PGN file",
		Long: "Step through a game, with its mistakes, the better moves and the time per move. GAME is an id, a\n" +
			"prefix of one, or \"last\". The games of a PGN file are unsigned, and are not stored.",
		Example: "  pawnterm show last\n  pawnterm show games.pgn --engine builtin\n  pawnterm show games.pgn --json",
		Args:    cobra.ExactArgs(1),
	})
	a.addReviewFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		var stored *protocol.GameID
		var file *ui.File
		switch name := args[0]; {
		case namesFile(name) && a.json:
			return a.printFileGames(name)
		case namesFile(name):
			file, err = a.fileToShow(name)
		default:
			stored, err = a.findGame(name)
		}
		if err != nil {
			return err
		}
		if a.json {
			return a.printStoredGame(*stored)
		}
		if err := console.Check(); err != nil {
			return withHint(err, "For text, add --json, or use `pawnterm export GAME --format pgn`.")
		}
		engineOptions, err := a.parseEngineOptions()
		if err != nil {
			return err
		}
		options, err := a.uiOptions(engineOptions)
		if err != nil {
			return err
		}
		options.Review, options.File = stored, file
		return showScreens(cmd.Context(), options)
	}
	return cmd
}

func (a *app) findGame(name string) (*protocol.GameID, error) {
	games, err := a.storeToRead()
	if err != nil {
		return nil, err
	}
	listed, err := games.Find(name)
	return &listed.Game, err
}

func (a *app) fileToShow(path string) (*ui.File, error) {
	games, err := a.readPGN(path)
	if err != nil {
		return nil, err
	}
	file := &ui.File{Name: filepath.Base(path)}
	bar := a.startProgress("Reading games:", 0)
	for g := range games {
		file.Games = append(file.Games, g)
		bar.advance(1)
	}
	bar.clear()
	if only := file.Games[0]; len(file.Games) == 1 && only.Err != nil && only.Plies == 0 {
		return nil, badInput(fmt.Errorf("%s, %w", path, only.Err))
	}
	return file, nil
}

func showScreens(ctx context.Context, options ui.Options) error {
	return console.Use(ctx, func(ctx context.Context, terminal term.Terminal) error { return ui.Run(ctx, terminal, options) })
}
