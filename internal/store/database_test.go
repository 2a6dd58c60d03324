package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pawnterm/internal/store/db"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const childHome = "STORE_TEST_CHILD_HOME"

// child reruns the current test in another process, with childHome set to dir.
func child(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childHome+"="+dir, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// killWhenReady lets a child run until it calls awaitKill, then checks on it and kills it.
func killWhenReady(t *testing.T, dir string, whileAlive func()) {
	cmd := child(t, dir)
	_, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the child said %q, %v", line, err)
	}
	whileAlive()
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
}

func awaitKill() {
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestProcessesStartAtOnceInANewHome(t *testing.T) {
	b := gametest.Random(gametest.Config{}, 10)
	if dir := os.Getenv(childHome); dir != "" {
		s := openIn(t, dir)
		for _, entry := range wholeGame(b).Records {
			must(t, s.Commit(Batch{Genesis: b.Genesis(), Records: []*game.Entry{entry}}))
		}
		return
	}
	dir := filepath.Join(t.TempDir(), "new")
	var children sync.WaitGroup
	for range 6 {
		children.Go(func() {
			if output, err := child(t, dir).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	children.Wait()
	if got := mustLoad(t, openIn(t, dir), b.Genesis().ID); !bytes.Equal(got.JSON(), b.Report().JSON()) {
		t.Errorf("got %s", got.JSON())
	}
}

func TestKillKeepsTheGameAndFreesTheSeat(t *testing.T) {
	b := gametest.New(gametest.Config{}).Move("e4", "e5")
	id := b.Genesis().ID
	if dir := os.Getenv(childHome); dir != "" {
		s := openIn(t, dir)
		unlock, err := s.Lock(id, protocol.White)
		must(t, err)
		defer unlock()
		must(t, s.Commit(wholeGame(b)))
		awaitKill()
		return
	}
	dir := t.TempDir()
	killWhenReady(t, dir, func() {
		s, err := Open(dir)
		must(t, err)
		defer s.Close()
		if _, err := s.Lock(id, protocol.White); !errors.Is(err, ErrLocked) {
			t.Errorf("a seat in use: got %v", err)
		}
		unlock, err := s.Lock(id, protocol.Black)
		must(t, err)
		unlock()
	})
	s := openIn(t, dir)
	unlock, err := s.Lock(id, protocol.White)
	must(t, err)
	unlock()
	if got := mustLoad(t, s, id); !bytes.Equal(got.JSON(), b.Report().JSON()) {
		t.Errorf("got %s", got.JSON())
	}
	if left, err := os.ReadDir(filepath.Join(dir, "locks")); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestSeatHasOneHolderWhileItChangesHands(t *testing.T) {
	s := openIn(t, t.TempDir())
	var holder sync.Mutex
	var rivals sync.WaitGroup
	for range 4 {
		rivals.Go(func() {
			for range 500 {
				unlock, err := s.Lock(protocol.GameID{}, protocol.White)
				if errors.Is(err, ErrLocked) {
					continue
				}
				if err != nil || !holder.TryLock() {
					t.Errorf("two holders, or %v", err)
					return
				}
				runtime.Gosched()
				holder.Unlock()
				unlock()
			}
		})
	}
	rivals.Wait()
}

func followedBy(schema db.Schema, script string) db.Schema {
	schema.Migrations = append(slices.Clone(schema.Migrations), db.Migration{Script: script})
	return schema
}

var nextSchema = followedBy(deviceSchema, `ALTER TABLE progress ADD COLUMN note TEXT`)

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	if dir := os.Getenv(childHome); dir != "" {
		openIn(t, dir)
		file, err := db.Open(filepath.Join(dir, FileName), nextSchema)
		must(t, err)
		defer file.Close()
		awaitKill()
		return
	}
	closed, killed := t.TempDir(), t.TempDir()
	file, err := db.Open(filepath.Join(closed, FileName), nextSchema)
	must(t, err)
	must(t, file.Close())
	killWhenReady(t, killed, func() {}) // its version is only in the log

	for dir, files := range map[string]int{closed: 1, killed: 2} {
		before := contents(t, dir)
		if _, err := Open(dir); !errors.Is(err, db.ErrNewer) || !strings.Contains(err.Error(), "Upgrade") {
			t.Errorf("got %v", err)
		}
		if after := contents(t, dir); len(before) != files || !slices.EqualFunc(before, after, bytes.Equal) {
			t.Errorf("the files changed: %d before, %d after", len(before), len(after))
		}
	}
}

// contents reads the database and its log. The -shm file is only a cache of the log.
func contents(t *testing.T, dir string) (files [][]byte) {
	for _, name := range []string{FileName, FileName + "-wal"} {
		if content, err := os.ReadFile(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
			files = append(files, content)
		}
	}
	return files
}

func TestMigrationIsAllOrNothing(t *testing.T) {
	dir, b := t.TempDir(), gametest.Random(gametest.Config{}, 4)
	path := filepath.Join(dir, FileName)
	must(t, openIn(t, dir).Commit(wholeGame(b)))
	if _, err := db.Open(path, followedBy(nextSchema, `no such statement`)); err == nil {
		t.Fatal("a broken migration passed")
	}
	file, err := db.Open(path, nextSchema)
	must(t, err)
	defer file.Close()
	if _, err := Open(dir); !errors.Is(err, db.ErrNewer) {
		t.Errorf("after the migration: %v", err)
	}
	if got := mustFind(t, &Store{file: file}, "last"); got.Summary != Summarize(b.Game) {
		t.Errorf("got %+v", got)
	}
}

func TestOtherFileIsRefusedUntouched(t *testing.T) {
	dir, text := t.TempDir(), bytes.Repeat([]byte("not a database\n"), 100)
	must(t, os.WriteFile(filepath.Join(dir, FileName), text, 0o600))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "Restore it") {
		t.Errorf("got %v", err)
	}
	if !slices.EqualFunc(contents(t, dir), [][]byte{text}, bytes.Equal) {
		t.Error("the file changed")
	}
}

func TestLogOfALostDatabaseIsKept(t *testing.T) {
	if dir := os.Getenv(childHome); dir != "" {
		must(t, openIn(t, dir).Commit(wholeGame(gametest.New(gametest.Config{}))))
		awaitKill()
		return
	}
	dir := t.TempDir()
	killWhenReady(t, dir, func() {})
	for _, lose := range []func(string) error{func(path string) error { return os.Truncate(path, 0) }, os.Remove} {
		must(t, lose(filepath.Join(dir, FileName)))
		before := contents(t, dir)
		if _, err := OpenToRead(dir); !errors.Is(err, db.ErrDamaged) || !slices.EqualFunc(before, contents(t, dir), bytes.Equal) {
			t.Errorf("got %v, or the files changed", err)
		}
	}
}

func TestFilesArePrivateWhateverTheFolderIsCalled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	dir := filepath.Join(t.TempDir(), "Zoë's 100% #1?")
	s := openIn(t, dir)
	must(t, s.Commit(wholeGame(gametest.New(gametest.Config{}))))
	unlock, err := s.Lock(protocol.GameID{}, protocol.White)
	must(t, err)
	defer unlock()
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	if len(contents(t, dir)) != 2 {
		t.Error("the database is elsewhere")
	}
}
