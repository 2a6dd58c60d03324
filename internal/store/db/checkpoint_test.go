package db

import (
	"path/filepath"
	"testing"
)

func TestLogIsFoldedInBetweenCommits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	f, err := Open(path, Schema{Migrations: []Migration{{Script: `CREATE TABLE filler (bytes BLOB)`}}})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	empty := sizeOf(path)
	for range commitsPerCheckpoint {
		if err := f.Write(func(tx *Tx) { tx.script(`INSERT INTO filler VALUES (zeroblob(1000))`) }); err != nil {
			t.Fatal(err)
		}
	}
	if f.checkpoints.running.Wait(); sizeOf(path) <= empty {
		t.Errorf("the database has only %d bytes", sizeOf(path))
	}
}
