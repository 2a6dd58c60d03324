// Package store keeps games in SQLite, for a device and for an arbiter.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
)

// busyTimeout is how long to wait for another process that uses the same file.
const busyTimeout = 10 * time.Second

// A schema is a database's migrations: entry n takes version n to n+1. A
// released entry never changes.
type schema []string

// database is one SQLite file. It has one connection that writes and one that
// reads, so that a long listing never stands in front of a move.
type database struct {
	path           string
	pool           *sql.DB
	writer, reader connection
	checkpoints    checkpointer
}

// openDatabase creates the file or brings it up to date.
func openDatabase(path string, migrations schema) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// fdatasync is as durable as fsync and skips the file's times. Where there
	// is none, SQLite keeps its own call.
	_, _ = sqlite.Fdatasync(true)
	pool, err := sql.Open("sqlite", dataSource(path, "rw"))
	if err != nil {
		return nil, err
	}
	db := &database{path: path, pool: pool, writer: connection{pool: pool}, reader: connection{pool: pool}}
	if err := db.prepare(migrations); err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}

func dataSource(path, mode string) string {
	query := url.Values{"mode": {mode}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
		"synchronous(FULL)",
		"fullfsync(1)",
		fmt.Sprintf("wal_autocheckpoint(%d)", overduePages),
	}}
	// A Windows path needs a slash before its drive letter.
	file := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: file, RawQuery: query.Encode()}).String()
}

// prepare runs under a lock of its own, because SQLite doesn't wait for other
// processes while it turns WAL on.
func (db *database) prepare(migrations schema) error {
	if err := os.MkdirAll(filepath.Dir(db.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(db.path + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), busyTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if err := createPrivate(db.path); err != nil {
		return err
	}
	version, err := db.version()
	switch {
	case err != nil || version == len(migrations):
		return err
	case version > len(migrations) || version < 0:
		return fmt.Errorf("%w: it has version %d, and this pawnterm reads up to %d", ErrNewer, version, len(migrations))
	}
	return db.migrate(migrations, version)
}

// createPrivate sets the mode that SQLite copies to its other files.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// version changes no byte of the database or its log.
func (db *database) version() (version int, err error) {
	pool := db.pool
	if _, err := os.Stat(db.path + "-wal"); err == nil {
		// A connection that may write would fold this log into the file as it closed.
		if pool, err = sql.Open("sqlite", dataSource(db.path, "ro")); err != nil {
			return 0, err
		}
		defer pool.Close()
	}
	err = pool.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

func (db *database) migrate(migrations schema, from int) error {
	if _, err := db.pool.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.writer.transact(beginWrite, func(tx *transaction) error {
		script := strings.Join(migrations[from:], ";\n") + fmt.Sprintf(";\nPRAGMA user_version = %d", len(migrations))
		_, err := tx.conn.ExecContext(context.Background(), script)
		return err
	})
}

// write runs work in one transaction, which is on the disk when write returns nil.
func (db *database) write(work func(*transaction) error) error {
	err := db.writer.transact(beginWrite, work)
	db.checkpoints.afterCommit(db)
	return db.explain(err)
}

// read runs work on one snapshot. work must not call read.
func (db *database) read(work func(*transaction) error) error {
	return db.explain(db.reader.transact(beginRead, work))
}

// Close waits for calls in progress. Nothing is lost if it is never called.
func (db *database) Close() error {
	db.checkpoints.stop()
	return errors.Join(db.reader.close(), db.writer.close(), db.pool.Close())
}
