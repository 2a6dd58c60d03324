//go:build unix

package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/device/player"
	"pawnterm/internal/store"
	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
)

// foreign is the path of a file that scripts/build-foreign made.
func foreign(t *testing.T, name string) string {
	dir := os.Getenv("PAWNTERM_FOREIGN")
	testenv.Need(t, dir != "", "PAWNTERM_FOREIGN, the folder that scripts/build-foreign filled")
	return filepath.Join(dir, name)
}

type runner = func(string, ...string) *exec.Cmd

func TestPlatformARM64(t *testing.T) {
	t.Parallel()
	binary, qemu := foreign(t, "pawnterm-arm64"), testenv.Program(t, "qemu-aarch64")
	hosts := netns.ForTest(t, 2).Hosts
	worksLikeLinux(t, hosts, func(_ string, args ...string) *exec.Cmd {
		return hosts[0].Command(qemu, append([]string{binary}, args...)...)
	})
}

func TestPlatformWindows(t *testing.T) {
	t.Parallel()
	binary := foreign(t, "pawnterm.exe")
	hosts := netns.ForTest(t, 3).Hosts
	wine := startWine(t, hosts[0])
	run := func(_ string, args ...string) *exec.Cmd { return wine("wine", append([]string{binary}, args...)...) }
	worksLikeLinux(t, hosts, run)

	home := func(t *testing.T, name string) *playHome {
		h := newPlayHome(t, name)
		h.run = run
		return h
	}
	t.Run("a second interface", func(t *testing.T) {
		ada, bo := home(t, "ada"), playHomeOn(t, "bo", hosts[2])
		ada.must(hosts[0].Wire(hosts[2]))
		ada.network = nil
		// Wine's server may still hold the usual port for the last test's process.
		port := strings.TrimPrefix(ada.play().addr(), "0.0.0.0")
		wantPeers(bo, "ada 10.77.0.1"+port+" 10.88.0.1"+port)
		wantWords(t, string(ada.output(nil, "doctor")), "sends and receives mDNS on lan0, wire0")
	})
	t.Run("quotes in a pipe command", func(t *testing.T) {
		ada, bo := home(t, "ada"), home(t, "bo lee")
		far := `"Z:` + strings.ReplaceAll(binary, "/", `\`) + `" "` + strings.Join(bo.arguments(), `" "`) + `" play --pipe - --accept --engine builtin`
		p := ada.play("--pipe", far)
		wantWords(t, p.await("start").Opponent, "bo lee")
		p.send("/resign")
		p.wantExit(0)
	})
	t.Run("an engine in the current folder", func(t *testing.T) {
		ada := home(t, "ada")
		cmd := ada.command("solo", "--json", "--engine", "pawnterm.exe")
		cmd.Dir = filepath.Dir(binary)
		output, _ := cmd.CombinedOutput() // it fails
		wantWords(t, string(output), `write .\pawnterm.exe`)
	})
	t.Run("a restart is told from a reboot", func(t *testing.T) {
		first, second := bootSeenBy(home(t, "ada")), bootSeenBy(home(t, "ada"))
		if err := wine("sh", "-c", "wineserver -k; wineserver -w; wineserver -p && wine wineboot").Run(); err != nil {
			t.Fatal("restart Wine:", err)
		}
		if next := bootSeenBy(home(t, "ada")); first == "" || second != first || next == "" || next == first {
			t.Errorf("one boot was named %q and %q, and the next %q", first, second, next)
		}
	})
}

// bootSeenBy begins a game, and returns the name of the boot that is stored with its clock.
func bootSeenBy(h *playHome) string {
	p := h.solo()
	p.await("start")
	p.send("e4")
	p.awaitPly(1)
	p.kill()
	games, err := store.OpenToRead(h.dir)
	h.must(err)
	defer games.Close()
	last, err := games.Find("last")
	h.must(err)
	seat, _, err := games.Seat(last.Game, protocol.White)
	h.must(err)
	memo, err := player.ParseMemo(seat.Memo)
	h.must(err)
	return memo.Mark.Boot
}

// startWine returns a way to run Wine's programs on the host. Its server makes their sockets, so it runs there too.
func startWine(t *testing.T, host *netns.Host) runner {
	testenv.Program(t, "wine")
	prefix := t.TempDir()
	wine := func(program string, args ...string) *exec.Cmd {
		cmd := host.Command(program, args...)
		cmd.Env = append(os.Environ(), "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "LANG=C.UTF-8")
		return cmd
	}
	t.Cleanup(func() { _ = wine("sh", "-c", "wineserver -k; wineserver -w").Run() }) // only this prefix's
	script := `wine wineboot -i && wine winecfg -v win10 && wineserver -w &&
		cp "$0" "$WINEPREFIX/drive_c/windows/system32/" && wineserver -p && wine wineboot`
	if err := wine("sh", "-c", script, foreign(t, "bcryptprimitives.dll")).Run(); err != nil {
		t.Fatal("set up Wine:", err)
	}
	return wine
}

// worksLikeLinux takes a way to run another platform's build on the first host. No host has a default route.
func worksLikeLinux(t *testing.T, hosts []*netns.Host, run runner) {
	homes := func(t *testing.T) (theirs, linux *playHome) {
		theirs = playHomeOn(t, "ada", hosts[0])
		theirs.run = run
		return theirs, playHomeOn(t, "bo", hosts[1])
	}
	t.Run("verify", func(t *testing.T) {
		cases := os.Getenv("PAWNTERM_CASES")
		testenv.Need(t, cases != "", "PAWNTERM_CASES, the folder of signed cases")
		theirs, linux := homes(t)
		random := randomCases(linux, filepath.Join(cases, "random.jsonl.gz"))
		verdicts := func(h *playHome) []string {
			cmd := h.command("verify", "--json", "*.report.json", "-")
			cmd.Dir, cmd.Stdin = filepath.Join(cases, "named"), bytes.NewReader(random)
			output, _ := cmd.Output() // some cases have rejected records
			return strings.Split(string(output), "\n")
		}
		got, want := verdicts(theirs), verdicts(linux)
		if t.Logf("%d verdicts", len(want)-1); len(want) <= 1+bytes.Count(random, []byte("\n")) || !slices.Equal(got, want) {
			t.Errorf("%d verdicts differ from Linux's", len(got)-1)
		}
	})
	t.Run("discovery", func(t *testing.T) {
		theirs, linux := homes(t)
		linux.play().addr()
		wantPeers(theirs, "bo 10.77.0.2:7296")
	})
	t.Run("a game, a kill and --resume", func(t *testing.T) {
		theirs, linux := homes(t)
		g := playBetween(linux, theirs, "ada")
		g.move(playOpera[:6]...)
		g.black.kill()
		g.resume(g.black)
		g.mate()
	})
}

// randomCases gives the reports in the packed cases, one to a line.
func randomCases(h *playHome, path string) (reports []byte) {
	packed, err := os.ReadFile(path)
	h.must(err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	h.must(err)
	for cases := json.NewDecoder(unpacked); cases.More(); {
		var c struct{ Report json.RawMessage }
		h.must(cases.Decode(&c))
		reports = append(append(reports, c.Report...), '\n')
	}
	return reports
}
