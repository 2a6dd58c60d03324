package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/store"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// importBatchBytes shares one sync among dozens of games, in a transaction
// short enough not to be felt in a game that another process is playing.
const importBatchBytes = 1 << 20

func importCommand(a *app) *cobra.Command {
	im := importer{app: a, effects: map[store.Effect]int{}}
	cmd := a.withJSON("print one JSON object for each game", &cobra.Command{
		Use:   "import FILE...",
		Short: "Verify games and add them to the collection",
		Long: "Verify games and add them to the collection, merging each with what is held of it.\n\n" +
			"A file holds reports or compact games. - is standard input, and a folder is its files.\n" +
			"A game with anything that doesn't verify is refused, and the others are still imported.\n" +
			"The exit code is 0 if all verified, 1 if a game was refused, and 2 if something could not be read.",
		Args: cobra.MinimumNArgs(1),
	})
	a.addTrustFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if im.issuers, err = a.trustedIssuers(); err != nil {
			return err
		}
		if im.games, err = a.store(); err != nil {
			return err
		}
		return im.run(gamefile.Find(paths, a.stdin))
	}
	return cmd
}

type importer struct {
	app     *app
	games   *store.Store
	issuers protocol.Issuers

	bar     *progress
	effects map[store.Effect]int
	refused int
	worst   exitCode
}

// incomingGame is one game of the input, verified or not.
type incomingGame struct {
	file, where string
	size        int
	verified    *store.Import
	err         error
}

func (im *importer) run(inputs *gamefile.Inputs) error {
	collectLazily()
	im.bar = im.app.startProgress("Importing", int(inputs.Size))
	defer im.bar.clear()
	var batch []incomingGame
	var batchBytes int
	for next := range gamefile.Map(inputs.Items(), im.verify) {
		im.bar.advanceBytes(next.size)
		if next.err != nil {
			im.refuse(next)
			continue
		}
		batch, batchBytes = append(batch, next), batchBytes+next.size+next.verified.Size()
		if batchBytes < importBatchBytes {
			continue
		}
		if err := im.commit(batch); err != nil {
			return err
		}
		batch, batchBytes = nil, 0
	}
	if err := im.commit(batch); err != nil {
		return err
	}
	return im.conclude()
}

func (im *importer) verify(item gamefile.Item) incomingGame {
	next := incomingGame{file: item.File, where: item.Where(), size: len(item.Data)}
	report, err := item.Report()
	if err != nil {
		next.err = badInput(err)
		return next
	}
	next.verified, next.err = im.games.PrepareImport(report, game.Options{Issuers: im.issuers, Compact: item.Compact})
	switch {
	case errors.Is(next.err, store.ErrRejected):
		next.err = withHint(next.err, "Nothing of this game was imported. `pawnterm verify` lists all that is wrong with it.")
	case !errors.Is(next.err, protocol.ErrSignature):
		next.err = badInput(next.err)
	}
	return next
}

func (im *importer) refuse(bad incomingGame) {
	im.bar.warn(fmt.Errorf("%s: %w", bad.where, bad.err))
	im.refused++
	im.worst = max(im.worst, exitCodeOf(bad.err))
}

func (im *importer) commit(batch []incomingGame) error {
	verified := make([]*store.Import, len(batch))
	for i := range batch {
		verified[i] = batch[i].verified
	}
	overtaken, err := im.games.Import(verified)
	if err != nil {
		return err
	}
	for _, next := range batch {
		if slices.Contains(overtaken, next.verified) {
			next.err = im.games.Reimport(next.verified)
		}
		if next.err != nil {
			im.refuse(next)
		} else if err := im.announce(next); err != nil {
			return err
		}
	}
	return nil
}

type importedGame struct {
	GameID protocol.GameID `json:"game_id"`
	Effect store.Effect    `json:"effect"`
	File   string          `json:"file"`
}

func (im *importer) announce(stored incomingGame) error {
	im.effects[stored.verified.Effect]++
	if stored.verified.Retired {
		im.bar.warn(withHint(fmt.Errorf("game %s has records that this device signed but this store lacks", stored.verified.Game),
			"This home is an older copy. It will sign nothing more in that game, since that would lose by fork."))
	}
	if stored.verified.Unchecked > 0 {
		im.bar.warn(withHint(fmt.Errorf("game %s was imported without its receipt, since its arbiter is not known here", stored.verified.Game),
			"To keep it, join that arbiter or give its key with --trust, and import again."))
	}
	if !im.app.json {
		return nil
	}
	return writeJSONLine(im.bar, importedGame{stored.verified.Game, stored.verified.Effect, stored.file})
}

func (im *importer) conclude() (err error) {
	im.bar.clear()
	if !im.app.json {
		_, err = fmt.Fprintf(im.app.stdout, "%d added, %d merged, %d unchanged, %d refused\n",
			im.effects[store.Added], im.effects[store.Merged], im.effects[store.Unchanged], im.refused)
	}
	return cmp.Or(err, exitWith(im.worst))
}
