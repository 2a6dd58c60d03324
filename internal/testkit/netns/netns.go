// Package netns builds a private LAN out of Linux network namespaces, for tests and
// benchmarks. Nothing sent on it reaches a real network. It needs root, ip, nft and nsenter.
//
// The namespaces have no names and are held only by open files, so
// they can't clash, and they vanish even if the program is killed.
package netns

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pawnterm/internal/testkit/testenv"
)

// Interface is the name of every host's interface on the LAN.
const Interface = "lan0"

// ErrUnavailable is wrapped by New when this machine or user can't make namespaces.
var ErrUnavailable = errors.New("network namespaces are unavailable")

// A LAN is hosts joined by veth pairs to one switch. Host i starts with the address 10.77.0.(i+1)/24.
type LAN struct {
	Hosts []*Host
	hub   *Host
}

// A Host is one network namespace, with lo and Interface.
type Host struct {
	Addr      string // its IPv4 address on the LAN
	namespace *os.File
}

// New builds a LAN. The caller must Close it.
func New(hosts int) (*LAN, error) {
	for _, program := range []string{"ip", "nft", "nsenter"} {
		if _, err := exec.LookPath(systemProgram(program)); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	hub, err := unshare()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	lan := &LAN{hub: &Host{namespace: hub}}
	err = lan.hub.ip("link add switch up type bridge mcast_snooping 0")
	for i := 0; i < hosts && err == nil; i++ {
		err = lan.addHost()
	}
	if err != nil {
		lan.Close()
		return nil, err
	}
	return lan, nil
}

// ForTest is New for a test: it skips where there are no namespaces, and cleans up.
func ForTest(t testing.TB, hosts int) *LAN {
	t.Helper()
	lan, err := New(hosts)
	testenv.Need(t, !errors.Is(err, ErrUnavailable), fmt.Sprintf("root, iproute2 and nftables (%v)", err))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lan.Close)
	return lan
}

func (lan *LAN) addHost() error {
	namespace, err := unshare()
	if err != nil {
		return err
	}
	number := len(lan.Hosts) + 1
	host := &Host{Addr: fmt.Sprintf("10.77.0.%d", number), namespace: namespace}
	lan.Hosts = append(lan.Hosts, host)
	return errors.Join(
		lan.hub.ip(fmt.Sprintf("link add port%d up master switch type veth peer name %s netns %s", number, Interface, host.path())),
		host.ip("link set lo up", "addr add "+host.Addr+"/24 dev "+Interface, "link set "+Interface+" up"),
		lan.hub.ip(fmt.Sprintf("link show port%d", number)), // asking makes the kernel act on the carrier now
		host.ip("link show "+Interface),
	)
}

// Close frees the namespaces, once the commands started in them have ended too.
func (lan *LAN) Close() {
	for _, host := range append(lan.Hosts, lan.hub) {
		_ = host.namespace.Close()
	}
}

// Command is exec.Command on this host. The process is the program itself, so
// signals reach it, and it can be given a pty. Files are shared with the caller.
func (h *Host) Command(program string, args ...string) *exec.Cmd {
	return exec.Command("nsenter", append([]string{"--net=" + h.path(), "--", program}, args...)...)
}

// Do calls f on a thread of this host. Sockets that f itself opens stay there; goroutines that it starts run outside.
func (h *Host) Do(f func() error) error { return within(h.namespace, f) }

func (h *Host) path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), h.namespace.Fd()) }

func (h *Host) ip(commands ...string) error { return h.script(commands, "ip", "-batch", "-") }

func (h *Host) script(lines []string, program string, args ...string) error {
	cmd := h.Command(systemProgram(program), args...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q: %w: %s", program, lines, err, output)
	}
	return nil
}

// systemProgram also looks where Debian keeps network tools, off a user's PATH.
func systemProgram(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return "/usr/sbin/" + name
}
