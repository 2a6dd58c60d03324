package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"pawnterm/protocol"
)

// Lock takes the sole right to sign for one side of a game, or returns
// ErrLocked. The system frees it when the process ends, however that happens.
func (s *Store) Lock(id protocol.GameID, side protocol.Side) (unlock func(), err error) {
	dir := filepath.Join(filepath.Dir(s.file.Path()), "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, s.file.Explain(err)
	}
	lock := flock.New(filepath.Join(dir, fmt.Sprintf("%s.%s", id, side)))
	if err := acquire(lock); err != nil {
		_ = lock.Close()
		return nil, s.file.Explain(err)
	}
	return sync.OnceFunc(func() { release(lock) }), nil
}

func acquire(lock *flock.Flock) error {
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrLocked
	}
	// The last holder may have removed the file after we opened it, and a lock
	// on a file with no name keeps nobody out.
	held, err := lock.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(lock.Path())
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, named) {
		return ErrLocked
	}
	return err
}

// release removes the file while nobody else can hold it: on Unix before
// unlocking, and on Windows, which removes no file that is open, after.
func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(lock.Path())
	}
}
