//go:build unix

package e2e

import (
	"bytes"
	"io"
	stdnet "net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
)

// guestHall is `arbiter serve --guests` on loopback.
type guestHall struct {
	*hallArbiter
	knownHosts string
}

func startGuestHall(t *testing.T, flags ...string) *guestHall {
	h := &guestHall{&hallArbiter{hallMachine: hallLocal(t)}, filepath.Join(t.TempDir(), "known_hosts")}
	h.serve(flags...)
	return h
}

func (h *guestHall) serve(flags ...string) {
	process, err := crowd.Start(h.command(append([]string{"arbiter", "serve", "--json", "--guests"}, flags...)...))
	h.must(err)
	h.process = process
	h.Cleanup(process.Kill)
}

// restart comes back at the same addresses.
func (h *guestHall) restart(signal os.Signal) {
	h.must(h.process.Process.Signal(signal))
	_ = h.process.Wait() // a kill is an error
	h.serve("--listen", h.process.Identity.Address, "--ssh", h.process.SSH, "--page", strings.Trim(strings.TrimPrefix(h.process.Page, "http:"), "/"))
}

// sshCommand is OpenSSH with none of this machine's settings or keys. keyFile may be "".
func (h *guestHall) sshCommand(name, keyFile string, options []string, command ...string) *exec.Cmd {
	host, port, err := stdnet.SplitHostPort(h.process.SSH)
	h.must(err)
	identity := []string{"-o", "PubkeyAuthentication=no"}
	if keyFile != "" {
		identity = []string{"-i", keyFile, "-o", "IdentitiesOnly=yes"}
	}
	return exec.Command(testenv.Program(h, "ssh"), slices.Concat(identity, options, []string{
		"-F", "none", "-o", "IdentityAgent=none", "-o", "StrictHostKeyChecking=accept-new", "-o", "UserKnownHostsFile=" + h.knownHosts,
		"-o", "GlobalKnownHostsFile=none", "-o", "LogLevel=ERROR", "-o", "SendEnv=COLORTERM", "-p", port, "-l", name, host,
	}, command)...)
}

func (h *guestHall) ssh(t *testing.T, name, keyFile string) *ptytest.Session {
	return ptytest.Run(t, h.sshCommand(name, keyFile, nil), ptytest.Options{})
}

func guestSSHKey(t *testing.T) (file string) {
	file = filepath.Join(t.TempDir(), "key")
	tuiMust(t, exec.Command(testenv.Program(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", file).Run())
	return file
}

// member opens the lobby of a pawnterm that has joined.
func (h *guestHall) member(t *testing.T, name string) (*hallMachine, *ptytest.Session) {
	m := h.enrol(hallLocal(t), name)
	return m, ptytest.Run(t, m.command(), ptytest.Options{})
}

// guestChallenge has one lobby challenge the other, which accepts and gets Black.
func guestChallenge(t *testing.T, white *ptytest.Session, whiteName string, black *ptytest.Session, blackName string) *ptytest.Match {
	t.Helper()
	white.WaitFor(blackName)
	white.Type("c/" + blackName + ptytest.Enter)
	black.WaitFor(whiteName + " challenges you")
	black.Type("y")
	match, err := ptytest.NewMatch(white.Terminal, black.Terminal)
	tuiMust(t, err)
	return match
}

var guestDownloadsURL = regexp.MustCompile(`http://\S+/guest/[0-9a-f]+/`)

func (h *guestHall) fetch(url string) []byte {
	h.Helper()
	response, err := http.Get(url) //nolint:noctx // the test's own server
	h.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if h.must(err); response.StatusCode != http.StatusOK {
		h.Fatalf("%s: %s: %s", url, response.Status, body)
	}
	return body
}

// wantReport has a member's program judge a downloaded report.
func (m *hallMachine) wantReport(report []byte, result, termination string) {
	m.Helper()
	file := filepath.Join(m.home, "downloaded.json")
	m.must(os.WriteFile(file, report, 0o600))
	if v := m.listing("verify", file)[0]; v.State != "final" || v.Result != result || v.Termination != termination || len(v.Rejected)+len(v.Void) > 0 {
		m.Errorf("verified as %+v, want %s %s", v, result, termination)
	}
	if text := m.output("verify", file); !bytes.Contains(text, []byte("guest~")) {
		m.Errorf("verify does not show the guest's mark:\n%s", text)
	}
}

func guestStatusOf(t *testing.T, url string) int {
	response, err := http.Get(url) //nolint:noctx // the test's own server
	tuiMust(t, err)
	defer response.Body.Close()
	return response.StatusCode
}
