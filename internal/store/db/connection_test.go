package db

import (
	"path/filepath"
	"testing"

	"pawnterm/internal/bulkhead"
)

func openNumbers(t *testing.T) *File {
	f, err := Open(filepath.Join(t.TempDir(), "test.db"), Schema{Migrations: []Migration{{Script: `CREATE TABLE numbers (n INTEGER UNIQUE)`}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func TestAPanicLeavesNoTransactionOpen(t *testing.T) {
	f := openNumbers(t)
	insert := func(tx *Tx) error { return tx.script(`INSERT INTO numbers VALUES (1)`) }
	_ = bulkhead.Try(func() error { return f.Write(func(tx *Tx) error { panic(insert(tx)) }) })
	if err := f.Write(insert); err != nil {
		t.Error(err)
	}
}
