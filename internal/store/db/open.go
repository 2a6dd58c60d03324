package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
)

// busyTimeout is how long to wait for another process that uses the same file.
const busyTimeout = 10 * time.Second

// A Schema describes one kind of database.
type Schema struct {
	// Entry n of Migrations takes version n to n+1. A released entry never changes.
	Migrations []Migration
	// Derived is the table of what follows from the signed bytes, keyed by game.
	// OpenToRead can convert a file that it can't write only if no migration
	// after the first changes any other table, though it may add some.
	Derived string
}

// A Migration is a script and then, unless nil, what SQL can't do.
type Migration struct {
	Script string
	Then   func(*Tx)
}

// Open creates the file or brings it up to date.
func Open(path string, schema Schema) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// fdatasync is as durable as fsync and skips the file's times. Where there
	// is none, SQLite keeps its own call.
	_, _ = sqlite.Fdatasync(true)
	f, err := connect(path, settings("rw"))
	if err != nil {
		return nil, err
	}
	if err := f.prepare(schema); err != nil {
		return nil, errors.Join(f.Explain(err), f.Close())
	}
	return f, nil
}

// OpenToRead is Open, but a file on a full or read-only disk is opened without
// writing to it. Changes to the derived table then last only until Close.
func OpenToRead(path string, schema Schema) (*File, error) {
	f, cause := Open(path, schema)
	if cause == nil || errors.Is(cause, ErrNewer) || errors.Is(cause, ErrDamaged) || errors.Is(cause, errBusy) || sizeOf(path) <= 0 {
		return f, cause
	}
	path, _ = filepath.Abs(path) // as Open just did
	// With no locks, SQLite indexes the log in memory instead of in a new file.
	query := url.Values{"mode": {"ro"}, "vfs": {"unix-none"}, "_pragma": {"locking_mode(EXCLUSIVE)", "temp_store(MEMORY)"}}
	if runtime.GOOS == "windows" {
		query.Set("vfs", "win32-none")
	}
	if sizeOf(path+"-wal") <= 0 {
		query.Set("immutable", "1") // or it would try to make a log
	}
	f, err := connect(path, query)
	if err != nil {
		return nil, err
	}
	// A temporary table hides the stored one of that name, for one connection.
	f.reader, f.begin, f.checkpoints.stopped = f.writer, beginRead, true
	err = f.writer.use(func(tx *Tx) {
		tx.script(fmt.Sprintf(`CREATE TEMP TABLE %[1]s AS SELECT * FROM main.%[1]s; CREATE UNIQUE INDEX temp.by_game ON %[1]s (game)`, schema.Derived))
	})
	if err == nil {
		err = f.migrate(schema, "temp")
	}
	if err != nil {
		return nil, errors.Join(f.Explain(err), f.Close())
	}
	return f, nil
}

func settings(mode string) url.Values {
	return url.Values{"mode": {mode}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
		"synchronous(FULL)",
		"fullfsync(1)",
		fmt.Sprintf("wal_autocheckpoint(%d)", overduePages),
	}}
}

// connect touches no file yet.
func connect(path string, query url.Values) (*File, error) {
	// A Windows path needs a slash before its drive letter.
	file := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	pool, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: file, RawQuery: query.Encode()}).String())
	return &File{path: path, pool: pool, writer: &connection{pool: pool}, reader: &connection{pool: pool}, begin: beginWrite}, err
}

// sizeOf is -1 for a file that can't be found.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// prepare runs under a lock of its own, so that one process makes or converts the file.
func (f *File) prepare(schema Schema) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(f.path + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), busyTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	// SQLite would take either fault for a new database, and delete the log.
	switch info, err := os.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist) && sizeOf(f.path+"-wal") > 0:
		return fmt.Errorf("%w: only its log is left", ErrDamaged)
	case errors.Is(err, fs.ErrNotExist):
		return create(f.path, schema)
	case err != nil:
		return err
	case info.Size() == 0:
		return errEmptied
	}
	switch version, err := f.version(); {
	case err != nil || version == len(schema.Migrations):
		return err
	case version == 0:
		return errEmptied
	case version > len(schema.Migrations) || version < 0:
		return newer(version, schema)
	}
	return f.migrate(schema, "main")
}

func newer(version int, schema Schema) error {
	return fmt.Errorf("%w: it has version %d, and this pawnterm reads up to %d", ErrNewer, version, len(schema.Migrations))
}

// create gives the file its name only when it is whole, so that an empty one is always damage.
func create(path string, schema Schema) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp") // SQLite copies its private mode to the log
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}
	f, err := connect(draft.Name(), settings("rw"))
	if err != nil {
		return err
	}
	if err = f.migrate(schema, "main"); err == nil {
		err = f.writer.use(func(tx *Tx) { tx.script("PRAGMA journal_mode = WAL") })
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	// SQLite syncs the folder when it makes the log, before the first commit.
	return os.Rename(draft.Name(), path)
}

// version changes no byte of the database or its log.
func (f *File) version() (version int, err error) {
	if sizeOf(f.path+"-wal") >= 0 {
		// A connection that may write would fold this log into the file as it closed.
		if f, err = connect(f.path, settings("ro")); err != nil {
			return 0, err
		}
		defer f.Close()
	}
	err = f.pool.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

// migrate notes the new version in one of SQLite's databases, "main" or "temp".
func (f *File) migrate(schema Schema, notedIn string) error {
	return f.writer.transact(f.begin, func(tx *Tx) {
		var from int
		if tx.Row(Into{&from}, "PRAGMA main.user_version"); from > len(schema.Migrations) || from < 0 {
			tx.Fail(newer(from, schema))
			return
		}
		for _, step := range schema.Migrations[from:] {
			if notedIn == "temp" {
				step.Script = strings.ReplaceAll(step.Script, "CREATE TABLE", "CREATE TEMP TABLE")
			}
			if tx.script(step.Script); step.Then != nil {
				step.Then(tx)
			}
		}
		tx.script(fmt.Sprintf("PRAGMA %s.user_version = %d", notedIn, len(schema.Migrations)))
	})
}
