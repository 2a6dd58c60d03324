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

func TestFullDiskLosesNothing(t *testing.T) {
	const diskBytes = 1 << 20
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
		return
	}
	must(t, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"))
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
