package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"pawnterm/internal/testkit/testenv"
)

const playDiskBytes = 8 << 20

// onSmallDisk moves the home to a tmpfs in a mount namespace, and returns its path from outside.
func (h *playHome) onSmallDisk() string {
	nsenter := testenv.Program(h, "nsenter")
	holder := exec.Command(testenv.Program(h, "unshare"), "--mount", "sh", "-c",
		fmt.Sprintf(`mount -t tmpfs -o size=%d tmpfs "$0" && echo && exec cat`, playDiskBytes), h.dir)
	stdin, err := holder.StdinPipe()
	h.must(err)
	stdout, err := holder.StdoutPipe()
	h.must(err)
	h.must(holder.Start())
	h.Cleanup(func() {
		_ = stdin.Close()
		_ = holder.Wait()
	})
	testenv.Need(h, bufio.NewScanner(stdout).Scan(), "the right to mount a tmpfs")
	h.run = func(program string, args ...string) *exec.Cmd {
		return exec.Command(nsenter, append([]string{fmt.Sprintf("--mount=/proc/%d/ns/mnt", holder.Process.Pid), "--", program}, args...)...)
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, h.dir)
}

func (h *playHome) fill(dir string) (free func()) {
	if err := os.WriteFile(dir+"/filler", make([]byte, playDiskBytes), 0o600); !errors.Is(err, syscall.ENOSPC) {
		h.Fatalf("filling the disk: %v", err)
	}
	return func() { h.must(os.Remove(dir + "/filler")) }
}

func TestPlayOnAFullDisk(t *testing.T) {
	t.Parallel()
	for name, plies := range map[string]int{"our move": 2, "their move": 3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ada := newPlayHome(t, "ada")
			disk := ada.onSmallDisk()
			g := playBetween(ada, newPlayHome(t, "bo"), "")
			g.move(playOpera[:plies]...)
			free := ada.fill(disk)
			g.mover().send(playOpera[plies])
			wantWords(t, g.white.await("error").Message, "full")
			g.black.awaitLink(false)
			if g.mover() == g.white {
				g.black.wantNo("move")
			}
			free()
			g.white.hear("saved again")
			g.moved()
			g.mate()
		})
	}
}

func TestPlayKilledOnAFullDiskSentNothingUnsaved(t *testing.T) {
	t.Parallel()
	ada := newPlayHome(t, "ada")
	disk := ada.onSmallDisk()
	g := playBetween(ada, newPlayHome(t, "bo"), "")
	g.move(playOpera[:2]...)
	free := ada.fill(disk)
	g.white.wantRefused("Qh5", "full")
	g.black.awaitLink(false)
	g.white.kill()
	free()
	g.resume(g.white)
	g.mate() // with another third move, which forks if Qh5 was sent
}
