//go:build unix

package net

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/testenv"
)

// startPeer runs the "peer" role on a host, and fails the test if it ever writes to stderr.
func startPeer(t *testing.T, host *netns.Host, name, iface string) *peer {
	t.Helper()
	p := &peer{cmd: host.Command(testBinary(t), name, iface)}
	var stderr bytes.Buffer
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), roleVariable+"=peer"), p, &stderr
	var err error
	p.stdin, err = p.cmd.StdinPipe()
	must(t, err)
	must(t, p.cmd.Start())
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
		if stderr.Len() > 0 || t.Failed() {
			t.Errorf("%s printed:\n%s\nand on stderr:\n%s", name, p.printed(), &stderr)
		}
	})
	p.await(t, "listening")
	return p
}

func TestPeersComeChangeAndGo(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	a := startPeer(t, lan.Hosts[0], "ada", "")
	b := startPeer(t, lan.Hosts[1], "Бо 象棋", netns.Interface)
	t.Log("appeared after", a.await(t, "sees [Бо 象棋 [10.77.0.2:7296]]"))
	b.await(t, "sees [ada [10.77.0.1:7296]]")

	must(t, lan.Hosts[1].SetAddr("10.77.0.99"))
	t.Log("new address after", a.await(t, "sees [Бо 象棋 [10.77.0.99:7296]]"))
	a.do("dial 10.77.0.99")
	b.await(t, "opened 10.77.0.1:7296")

	must(t, b.cmd.Process.Kill())
	t.Log("gone after", a.await(t, "sees []"))
	t.Log("and its link after another", a.await(t, "closed: the peer does not answer"))
}

func TestAPeerThatStartsOfflineIsFoundLater(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	must(t, lan.Hosts[1].Down())
	a, b := startPeer(t, lan.Hosts[0], "ada", ""), startPeer(t, lan.Hosts[1], "bo", "")
	must(t, lan.Hosts[1].Up())
	t.Log("found after", a.await(t, "sees [bo [10.77.0.2:7296]]"))
	b.await(t, "sees [ada [10.77.0.1:7296]]")
}

func TestALinkOutlivesShortOutages(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	host := lan.Hosts[0]
	a, b := startPeer(t, host, "ada", ""), startPeer(t, lan.Hosts[1], "bo", "")
	a.do("dial 10.77.0.2")
	a.await(t, "opened")
	signal := func(s syscall.Signal) func() error { return func() error { return b.cmd.Process.Signal(s) } }
	for _, outage := range []struct {
		name       string
		begin, end func() error
		lasts      time.Duration
	}{
		{"interface down", host.Down, host.Up, 300 * time.Millisecond},
		{"blackout", host.Blackout, host.Heal, 300 * time.Millisecond},
		{"SIGSTOP", signal(syscall.SIGSTOP), signal(syscall.SIGCONT), 1500 * time.Millisecond},
	} {
		must(t, outage.begin())
		a.do("send " + outage.name)
		time.Sleep(outage.lasts)
		must(t, outage.end())
		a.do("send ping")
		t.Log(outage.name, "was over after", b.await(t, "received "+outage.name))
	}
	must(t, host.SetAddr("10.77.0.99"))
	a.do("send from a new address")
	b.await(t, "received from a new address")
	if log := a.printed() + b.printed(); strings.Contains(log, "closed") {
		t.Error("the link closed")
	}
}

func TestAnIdleLinkStaysUp(t *testing.T) {
	t.Parallel()
	a := newRecorder()
	link := dial(t, listen(t, ada, a), listen(t, bo, echo))
	time.Sleep(idleTimeout + keepAlive/2)
	link.Send([]byte("still here"))
	a.expect(t, "still here")
}

func TestInterfaceConfinesTheEndpoint(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	hidden := startPeer(t, lan.Hosts[0], "hidden", "lo")
	a, b := startPeer(t, lan.Hosts[1], "ada", netns.Interface), startPeer(t, lan.Hosts[1], "bo", netns.Interface)
	b.do("dial 10.77.0.2")
	a.await(t, "opened")
	b.do("dial 10.77.0.1")
	b.await(t, "does not answer")
	if strings.Contains(hidden.printed(), "opened") || strings.Contains(b.printed(), "hidden") {
		t.Error("a device confined to lo was seen or reached from the LAN")
	}
}

func TestAvahiSeesTheService(t *testing.T) {
	t.Parallel()
	lan := netns.ForTest(t, 2)
	testenv.Program(t, "avahi-browse")
	startPeer(t, lan.Hosts[0], "ada", "")
	script := `for try in 1 2 3 4 5; do avahi-browse --resolve --parsable --terminate _pawnterm._udp | grep '^=' && exit; done`
	output, err := lan.Hosts[1].Isolated(netns.Avahi("bo") + script).CombinedOutput()
	lacks := func(part string) bool { return !bytes.Contains(output, []byte(part)) }
	if slices.ContainsFunc([]string{";10.77.0.1;7296;", `"name=ada"`}, lacks) {
		t.Fatalf("avahi-browse printed (%v):\n%s", err, output)
	}
}

// A peer is a child process in the "peer" role.
type peer struct {
	cmd   *exec.Cmd
	stdin io.Writer

	mu     sync.Mutex
	output []byte
}

func (p *peer) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, text...)
	return len(text), nil
}

func (p *peer) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

func (p *peer) do(command string) { fmt.Fprintln(p.stdin, command) }

// await returns how long it took for the text to be printed.
func (p *peer) await(t *testing.T, text string) time.Duration {
	t.Helper()
	start := time.Now()
	eventually(t, text, func() bool { return strings.Contains(p.printed(), text) })
	return time.Since(start).Round(time.Millisecond)
}
