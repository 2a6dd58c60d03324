// Package db is what a device's database and an arbiter's share: a SQLite file
// with its transactions and migrations, and the tables of signed bytes.
package db

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// File is one SQLite file. It has one connection that writes and one that
// reads, so that a long listing never stands in front of a move.
type File struct {
	path           string
	pool           *sql.DB
	writer, reader *connection
	begin          string // how a write begins
	checkpoints    checkpointer
}

// Path is absolute.
func (f *File) Path() string { return f.path }

// CheckIntegrity has SQLite read every page.
func (f *File) CheckIntegrity() error {
	return f.Read(func(tx *Tx) {
		var finding string
		if tx.Row(Into{&finding}, `PRAGMA integrity_check(1)`); finding != "ok" {
			tx.Fail(fmt.Errorf("%w: %s", ErrDamaged, strings.Join(strings.Fields(finding), " ")))
		}
	})
}

// Write runs work in one transaction, which is on the disk when Write returns nil.
func (f *File) Write(work func(*Tx)) error {
	err := f.writer.transact(f.begin, work)
	f.checkpoints.afterCommit(f)
	return f.Explain(err)
}

// Read runs work on one snapshot. work must not call Read.
func (f *File) Read(work func(*Tx)) error {
	return f.Explain(f.reader.transact(beginRead, work))
}

// ReadRow is a Read of one Row.
func (f *File) ReadRow(columns Into, query string, args ...any) (found bool, err error) {
	err = f.Read(func(tx *Tx) { found = tx.Row(columns, query, args...) })
	return found, err
}

// ReadList is a Read of one List.
func ReadList[T any](f *File, columns func(*T) Into, query string, args ...any) (items []T, err error) {
	err = f.Read(func(tx *Tx) { items = List(tx, columns, query, args...) })
	return items, err
}

// Close waits for calls in progress. Nothing is lost if it is never called.
func (f *File) Close() error {
	f.checkpoints.stop()
	return errors.Join(f.reader.close(), f.writer.close(), f.pool.Close())
}
