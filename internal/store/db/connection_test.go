package db

import (
	"path/filepath"
	"strings"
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

func insert(tx *Tx) { tx.Exec(`INSERT INTO numbers VALUES (1)`) }

func TestAPanicLeavesNoTransactionOpen(t *testing.T) {
	f := openNumbers(t)
	_ = bulkhead.Try(func() error {
		return f.Write(func(tx *Tx) {
			insert(tx)
			panic("on purpose")
		})
	})
	if err := f.Write(insert); err != nil {
		t.Error(err)
	}
}

func TestTheFirstFailureUndoesTheWholeTransaction(t *testing.T) {
	for want, fail := range map[string]func(*Tx){
		"UNIQUE":           insert,
		"syntax":           func(tx *Tx) { tx.Exec(`no such statement`) },
		ErrDamaged.Error(): func(tx *Tx) { tx.Row(Into{Fixed{0}}, `SELECT n FROM numbers`) },
		ErrNoGame.Error():  func(tx *Tx) { tx.Fail(ErrNoGame) },
	} {
		f := openNumbers(t)
		err := f.Write(func(tx *Tx) {
			insert(tx)
			fail(tx)
			if tx.Exec(`INSERT INTO numbers VALUES (2)`) || tx.Row(Into{new(int)}, `SELECT 1`) {
				t.Errorf("%s: a later statement ran", want)
			}
			tx.Fail(ErrConflict)
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if found, err := f.ReadRow(Into{new(int)}, `SELECT n FROM numbers`); found || err != nil {
			t.Errorf("%s: a row was kept: %v", want, err)
		}
		if err := f.Write(insert); err != nil {
			t.Errorf("%s: the next transaction: %v", want, err)
		}
	}
}
