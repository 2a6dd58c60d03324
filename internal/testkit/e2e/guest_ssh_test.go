//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	stdnet "net"
	"os"
	"regexp"
	"strings"
	"testing"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
)

func guestPlay(t *testing.T, match *ptytest.Match, moves ...string) {
	t.Helper()
	for _, move := range moves {
		tuiMust(t, match.Play(move))
	}
}

func TestAGuestBySSHPlaysAMemberAndGetsTheSeatBack(t *testing.T) {
	t.Parallel()
	hall, key := startGuestHall(t), guestSSHKey(t)
	home, ada := hall.member(t, "ada")
	ann := hall.ssh(t, "ann", key)
	ann.WaitFor("guest~ann", "ada", "Your games: ")
	downloads := guestDownloadsURL.FindString(ann.Text())

	ada.WaitFor("guest~ann")
	ada.Type("r") // rated, which the lobby leaves out for a guest
	match := guestChallenge(t, ada, "ada", ann, "guest~ann")
	guestPlay(t, match, "f3", "e5")
	tuiMust(t, ann.Cmd.Process.Kill())
	ann = hall.ssh(t, "whoever", key)
	match.Terminals[1] = ann.Terminal
	tuiMust(t, match.FindBoards())
	guestPlay(t, match, "g4")
	ann.Type("Qh4" + ptytest.Enter)
	ann.WaitFor("0-1")

	hall.eventually("the arbiter has the closed game", func() bool { return hall.onlyGame().Closed })
	if g := hall.onlyGame(); g.Rated || g.Result != "0-1" {
		t.Errorf("the arbiter lists %+v", g)
	}
	home.wantVerified("0-1", "checkmate")
	id := regexp.MustCompile(`href="([0-9a-f]+)/pgn"`).FindSubmatch(hall.fetch(downloads))[1]
	home.wantReport(hall.fetch(downloads+string(id)+"/report"), "0-1", "checkmate")
	if pgn := hall.fetch(downloads + string(id) + "/pgn"); !bytes.Contains(pgn, []byte(`[Black "guest~ann"]`)) || !bytes.Contains(pgn, []byte("Qh4#")) {
		t.Errorf("the PGN is:\n%s", pgn)
	}
	if state := hall.fetch(hall.process.Page + "state.json"); !bytes.Contains(state, []byte(`"ssh":"ssh -p `)) {
		t.Errorf("the page does not give the ssh command: %s", state)
	}
}

func TestGuestsGameGoesOnAfterTheArbiterIsKilled(t *testing.T) {
	t.Parallel()
	hall, keys := startGuestHall(t), [2]string{guestSSHKey(t), guestSSHKey(t)}
	ann, bo := hall.ssh(t, "ann", keys[0]), hall.ssh(t, "bo", keys[1])
	match := guestChallenge(t, ann, "guest~ann", bo, "guest~bo")
	guestPlay(t, match, "e4", "e5")
	hall.process.Kill()
	hall.serve("--listen", hall.process.Identity.Address, "--ssh", hall.process.SSH) // ssh checks that the host key is the same
	ann, bo = hall.ssh(t, "ann", keys[0]), hall.ssh(t, "bo", keys[1])
	match.Terminals = [2]*ptytest.Terminal{ann.Terminal, bo.Terminal}
	tuiMust(t, match.FindBoards())
	guestPlay(t, match, "Nf3", "Nc6")

	hall.output("arbiter", "revoke", "guest~bo")
	bo.WaitFor("The organiser has removed you")
	bo.WaitExit(1)
	ann.WaitFor("1-0")
	again := hall.ssh(t, "somebody", keys[1])
	again.WaitFor("The organiser has removed you")
}

func TestAGuestWithoutAKeyIsAskedForTheInviteAndAName(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t, "--invite", "sesame", "--max-guests", "1")
	hallLocal(t).output("join", hall.process.Identity.Address, "--name", "ada", "--invite", "sesame", "--fingerprint", hall.process.Identity.Key.Fingerprint())
	guest := hall.ssh(t, "Ada", "")
	guest.WaitFor("Invite code:")
	guest.Type("guess" + ptytest.Enter + " sesame " + ptytest.Enter)
	guest.WaitFor("is a member's", "Your name:")
	guest.Type("Zoë" + ptytest.Enter)
	guest.WaitFor("guest~Zoë", "Play the computer")
	if text := guest.Text(); strings.Contains(text, "address") || strings.Contains(text, "rated") || strings.Contains(text, "Change your name") {
		t.Errorf("the lobby offers what a guest can't do:\n%s", text)
	}
	late := hall.ssh(t, "late", "")
	late.WaitFor("the hall is full")
	late.WaitExit(1)

	guest.Type("cs")
	guest.WaitFor("builtin", "your move")
	guest.Type("e4" + ptytest.Enter)
	guest.Wait("the computer's answer", func(s ptytest.Screen) bool { return regexp.MustCompile(`1\.? +e4 +[a-hN]`).MatchString(s.Text()) })
	tuiMust(t, hall.process.Process.Signal(os.Interrupt))
	guest.WaitFor("The hall has closed", "Your games are at http")
	guest.WaitExit(1)
	guest.WaitRestored()
}

func TestOpenSSHGetsChessAndNothingElse(t *testing.T) {
	t.Parallel()
	hall, key := startGuestHall(t), guestSSHKey(t)
	for name, c := range map[string]struct {
		options, command []string
		want             string
	}{
		"a command":       {nil, []string{"true"}, "only chess"},
		"no terminal":     {[]string{"-T"}, nil, "needs a terminal"},
		"a subsystem":     {[]string{"-s"}, []string{"sftp"}, "subsystem request failed"},
		"a way to a port": {[]string{"-o", "LogLevel=INFO", "-W", hall.process.Identity.Address}, nil, "only chess"},
		"a port":          {[]string{"-N", "-o", "ExitOnForwardFailure=yes", "-R", "127.0.0.1:0:" + hall.process.Identity.Address}, nil, "remote port forwarding failed"},
	} {
		if output, err := hall.sshCommand("ann", key, c.options, c.command...).CombinedOutput(); err == nil || !strings.Contains(string(output), c.want) {
			t.Errorf("%s: %v: %s", name, err, output)
		}
	}
	if accounts := hall.listing("arbiter", "accounts"); len(accounts) > 0 {
		t.Errorf("refused connections made accounts: %+v", accounts)
	}
	hallLocal(t).wantFailure("only the arbiter gives names", "join", hall.process.Identity.Address, "--name", "Guest~ann", "--fingerprint", hall.process.Identity.Key.Fingerprint())
}

func TestMaxGuestsHasItsOwnLimits(t *testing.T) {
	t.Parallel()
	for _, seats := range []string{"0", "401"} {
		hallLocal(t).wantFailure("from 1 to 400", "arbiter", "serve", "--listen", "127.0.0.1:0", "--no-discovery", "--guests", "--max-guests", seats)
	}
}

func TestWithoutTheFlagNothingListensForGuests(t *testing.T) {
	t.Parallel()
	plain, open := hallServe(hallLocal(t)), startGuestHall(t)
	if got := [2]int{listeningSockets(t, plain.process.Process.Pid), listeningSockets(t, open.process.Process.Pid)}; got != [2]int{2, 3} {
		t.Errorf("%v sockets listen without and with --guests, want the API's, the page's, and then one for ssh", got)
	}
	if host, _, _ := stdnet.SplitHostPort(open.process.SSH); host != "127.0.0.1" || plain.process.SSH != "" {
		t.Errorf("ssh is at %q and, without --guests, at %q", open.process.SSH, plain.process.SSH)
	}
	for _, path := range []string{"play/", "guest/0123456789abcdef0123/"} {
		if status := guestStatusOf(t, plain.process.Page+path); status != 404 {
			t.Errorf("/%s answers %d", path, status)
		}
	}
	if _, err := os.Stat(plain.home + "/guests"); err == nil {
		t.Error("it has made a folder for guests")
	}
}

func listeningSockets(t *testing.T, pid int) (count int) {
	proc := fmt.Sprintf("/proc/%d/", pid)
	files, err := os.ReadDir(proc + "fd")
	testenv.Need(t, err == nil, "Linux's /proc")
	four, _ := os.ReadFile(proc + "net/tcp")
	six, _ := os.ReadFile(proc + "net/tcp6")
	for _, file := range files {
		target, _ := os.Readlink(proc + "fd/" + file.Name())
		for line := range strings.Lines(string(four) + string(six)) {
			const state, inode, listening = 3, 9, "0A"
			if f := strings.Fields(line); f[state] == listening && target == "socket:["+f[inode]+"]" {
				count++
				break
			}
		}
	}
	return count
}
