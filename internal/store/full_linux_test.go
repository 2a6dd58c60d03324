package store

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/testenv"
)

const diskBytes = 1 << 20

// smallDisk reruns the test in a child that has a small disk, and is "" in the parent.
func smallDisk(t *testing.T) string {
	dir := os.Getenv(childHome)
	if dir == "" {
		// The child mounts in a namespace of its own, which ends with it.
		probe := exec.Command(testenv.Program(t, "unshare"), "--mount", "mount", "-t", "tmpfs", "tmpfs", t.TempDir())
		testenv.Need(t, probe.Run() == nil, "the right to mount a tmpfs")
		cmd := child(t, t.TempDir())
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return ""
	}
	must(t, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"))
	return dir
}

func TestGamesAreRescuedFromAReadOnlyOrFullDisk(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	// A copy of an open store is what a crash leaves: its game is only in the log.
	open := t.TempDir()
	must(t, openIn(t, open).Commit(wholeGame(gametest.Played(gametest.Config{}, "e4", "e5", "Bc4"))))
	must(t, os.CopyFS(filepath.Join(disk, "crashed"), os.DirFS(open)))
	must(t, os.Remove(filepath.Join(disk, "crashed", FileName+"-shm")))
	must(t, os.CopyFS(filepath.Join(disk, "released"), os.DirFS("../../cmd/pawnterm/testdata/home-1-verdicts")))
	rescue := func(trouble string) {
		for _, home := range []string{"crashed", "released"} {
			dir := filepath.Join(disk, home)
			if _, err := Open(dir); err == nil {
				t.Fatalf("%s, %s: it opens for play", trouble, home)
			}
			s, err := OpenToRead(dir)
			must(t, err)
			won, _, err := s.Search(Filter{Result: "won", Opening: "bishop"}, 0, 9)
			if games, fault := Check(dir, nil); len(won) != 1 || err != nil || games == 0 || fault != nil {
				t.Errorf("%s, %s: found %v, %v; checked %d, %v", trouble, home, won, err, games, fault)
			}
			must(t, s.Close())
		}
	}
	must(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	rescue("read-only")
	must(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT, ""))
	_ = os.WriteFile(filepath.Join(disk, "filler"), make([]byte, diskBytes), 0o600) // it fails when the disk is full
	rescue("full")
	must(t, os.Remove(filepath.Join(disk, "filler")))
	mustFind(t, openIn(t, filepath.Join(disk, "crashed")), "last")
}

func TestFullDiskLosesNothing(t *testing.T) {
	dir := smallDisk(t)
	if dir == "" {
		return
	}
	s, b := openIn(t, dir), gametest.New(gametest.Config{}).Move("e4")
	must(t, s.Commit(wholeGame(b)))
	before := b.Report()

	filler := filepath.Join(dir, "filler")
	if err := os.WriteFile(filler, make([]byte, diskBytes), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	batch := wholeGame(b.Move("e5"))
	for range 3 {
		if err := s.Commit(batch); !errors.Is(err, ErrDiskFull) {
			t.Fatalf("got %v", err)
		}
	}
	if _, err := Open(filepath.Join(dir, "new")); !errors.Is(err, ErrDiskFull) {
		t.Errorf("a new home: got %v", err)
	}
	if got := mustLoad(t, s, batch.Game); !bytes.Equal(got.JSON(), before.JSON()) {
		t.Errorf("while full: got %s", got.JSON())
	}

	must(t, os.Remove(filler))
	must(t, s.Commit(batch))
	if got := mustLoad(t, openIn(t, dir), batch.Game); !bytes.Equal(got.JSON(), b.Report().JSON()) {
		t.Errorf("afterwards: got %s", got.JSON())
	}
	must(t, openIn(t, filepath.Join(dir, "new")).Commit(batch))
}
