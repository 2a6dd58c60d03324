package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that callers tell apart.
var (
	ErrNoGame   = errors.New("no such game")
	ErrConflict = errors.New("a different record is already stored under that number")
	ErrDiskFull = errors.New("the disk is full")
	ErrNewer    = errors.New("a newer pawnterm wrote it")
	ErrDamaged  = errors.New("the file is damaged")

	errEmptied = fmt.Errorf("%w: it has been emptied", ErrDamaged)
	errBusy    = fmt.Errorf("another program has held it for %v", busyTimeout)
)

// Explain adds the file and the next step to an error from SQLite or the disk.
func (f *File) Explain(err error) error {
	if err == nil {
		return nil
	}
	code := 0
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		code = cause.Code()
	}
	_, fileError := errors.AsType[*fs.PathError](err)
	var nextStep string
	switch primary := code & 0xff; {
	case primary == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR_SHMSIZE || errors.Is(err, syscall.ENOSPC):
		err, nextStep = ErrDiskFull, "Free some space and try again. What was stored before is safe."
	case errors.Is(err, ErrNewer):
		nextStep = "Upgrade pawnterm, or choose another folder with --home. The file was not changed."
	case primary == sqlite3.SQLITE_BUSY || errors.Is(err, context.DeadlineExceeded):
		err, nextStep = errBusy, "Close or resume that program, and try again."
	case primary == sqlite3.SQLITE_CORRUPT || primary == sqlite3.SQLITE_NOTADB || errors.Is(err, ErrDamaged):
		nextStep = "Restore it from a backup, or move it away, with any -wal file beside it, to start with no games."
	case code != 0 || fileError:
		nextStep = "Check the disk and the folder's permissions, or choose another folder with --home."
	default:
		return err
	}
	return fmt.Errorf("can't use %s: %w\n%s", f.path, err, nextStep)
}
