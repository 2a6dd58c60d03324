package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pawnterm/internal/config"
	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Check reads the whole database in a folder, and verifies every game. It returns how many there are.
// It calls progress, unless that is nil, with that number after each game.
func Check(dir string, progress func(games int)) (games int, err error) {
	if missing(filepath.Join(dir, FileName)) && missing(filepath.Join(dir, FileName+"-wal")) {
		return 0, nil
	}
	s, err := OpenToRead(dir)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	if err := s.file.CheckIntegrity(); err != nil {
		return 0, err
	}
	ids, err := s.idsWhere(`TRUE`)
	if err != nil {
		return 0, err
	}
	pinned := s.enrolment().Issuers
	verify := func(id protocol.GameID) error {
		held, err := s.Holding(id)
		if err == nil {
			_, err = held.Verify(pinned)
		}
		if err != nil {
			return fmt.Errorf("game %s: %w", id, err)
		}
		return nil
	}
	var faults []error
	for fault := range gamefile.Map(slices.Values(ids), verify) {
		if fault != nil {
			faults = append(faults, fault)
		}
		if progress != nil {
			progress(len(ids))
		}
	}
	if len(faults) > 0 {
		err = fmt.Errorf("%d of the %d games in %s can't be trusted, such as %w\nRestore the home from a backup. `pawnterm export --all --format compact` saves all that still verifies",
			len(faults), len(ids), s.file.Path(), faults[0])
	}
	return len(ids), err
}

// LoadKey reads a home's device key. It makes one only if the home shows no trace of another.
func LoadKey(home config.Home) (*keys.Private, error) {
	if missing(home.KeyFile()) {
		// A process that started beside this one may have made the key meanwhile.
		if err := checkUnused(home); err != nil && missing(home.KeyFile()) {
			return nil, err
		}
	}
	return config.LoadKey(home.KeyFile())
}

func checkUnused(home config.Home) error {
	used := !missing(home.EnrolmentFile())
	if !used && !missing(filepath.Join(home.Dir, FileName)) {
		s, err := OpenToRead(home.Dir)
		if err != nil {
			return err
		}
		defer s.Close()
		if used, err = s.file.ReadRow(db.Into{new(int)}, `SELECT 1 FROM seats LIMIT 1`); err != nil {
			return err
		}
	}
	if used {
		return fmt.Errorf("the key %s is missing, but this home has played or joined with it\n"+
			"Restore it from a backup. For a new identity, use a new folder with --home; `export` and `import` bring the games along", home.KeyFile())
	}
	return nil
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
