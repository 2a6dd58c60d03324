package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

var ada, bo = keys.FromSeed([32]byte{1}), keys.FromSeed([32]byte{2})

// A responder answers as a node does, but drops every tenth datagram, or refuses.
type responder struct {
	datagrams atomic.Int32
	refusal   string
}

func (r *responder) Closed(net.Link, error) {}

func (r *responder) Opened(link net.Link) {
	if r.refusal != "" {
		link.Close(r.refusal)
	}
	link.Send(protocol.EncodeFrame(protocol.HelloFrame{Version: protocol.Version, Cert: protocol.SelfIssue(bo, "bo", 0)}))
}

func (r *responder) Received(link net.Link, data []byte, ordered bool) {
	frame, _ := protocol.ParseFrame(data)
	echo, ok := frame.(protocol.EchoFrame)
	reply := protocol.EncodeFrame(protocol.EchoReplyFrame(echo))
	switch {
	case ok && ordered:
		link.Send(reply)
	case ok && r.datagrams.Add(1)%10 != 0:
		link.SendUnordered(reply)
	}
}

func serve(t *testing.T, r *responder) string {
	endpoint, err := net.Listen(net.Config{Key: bo, Addr: "127.0.0.1:0"}, r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { endpoint.Close() })
	return endpoint.Addr()
}

func onLoopback(t *testing.T, peer string) Options {
	return Options{Key: ada, Cert: protocol.SelfIssue(ada, "ada", 0), Listen: "127.0.0.1:0", Dir: t.TempDir(), JMin: 30, Peer: peer}
}

type findings []Finding

func run(t *testing.T, o Options) (all findings) {
	Run(t.Context(), o, func(f Finding) { all = append(all, f) })
	return all
}

func (all findings) expect(t *testing.T, check string, status Status, text string) {
	t.Helper()
	i := slices.IndexFunc(all, func(f Finding) bool { return f.Check == check })
	if i < 0 || all[i].Status != status || !strings.Contains(all[i].Detail+" "+all[i].Next, text) {
		t.Fatalf("want %s to be %s with %q, got %+v", check, status, text, all)
	}
	if needsStep := status == Warning || status == Problem; needsStep != (all[i].Next != "") {
		t.Fatalf("%+v has the wrong next step", all[i])
	}
}

func TestMeasuresALossyPeer(t *testing.T) {
	t.Parallel()
	o := onLoopback(t, serve(t, &responder{}))
	all := run(t, o)
	all.expect(t, "peer", OK, "bo answers at "+o.Peer+" with the key "+bo.Public().Fingerprint())
	all.expect(t, "loss", Warning, "10% (90 of 100")
	all.expect(t, "multicast", Skipped, "discovery is off")
	if left, _ := os.ReadDir(o.Dir); len(left) > 0 {
		t.Errorf("the disk check left %v behind", left)
	}
}

func TestReportsProgressForEachStoredGame(t *testing.T) {
	t.Parallel()
	o := onLoopback(t, "")
	if err := os.CopyFS(o.Dir, os.DirFS("../../../cmd/pawnterm/testdata/home-1")); err != nil {
		t.Fatal(err)
	}
	var told []int
	o.Progress = func(games int) { told = append(told, games) }
	run(t, o).expect(t, "database", OK, "verified: 5")
	if !slices.Equal(told, []int{5, 5, 5, 5, 5}) {
		t.Errorf("got %v", told)
	}
}

func TestNamesEachProblem(t *testing.T) {
	t.Parallel()
	o := onLoopback(t, serve(t, &responder{refusal: "too \x1b[1mold"}))
	o.Listen, o.Dir = o.Peer, filepath.Join(o.Dir, "missing")
	all := run(t, o)
	all.expect(t, "port", Problem, "--listen")
	all.expect(t, "disk", Problem, "--home")
	all.expect(t, "peer", Problem, "too \uFFFD[1mold")
}

func TestASilentPort(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	o := onLoopback(t, "127.0.0.1")
	o.Discovery = true
	all := run(t, o)
	all.expect(t, "peer", Problem, "firewall")
	all.expect(t, "multicast", Skipped, "no interface in use")
	if counters, err := os.ReadFile("/proc/net/netstat"); err != nil || multicastPackets(string(counters)) != "0" {
		t.Errorf("multicast was sent although the device listens on loopback (%v)", err)
	}
}

func multicastPackets(netstat string) string {
	var rows [][]string
	for line := range strings.Lines(netstat) {
		if strings.HasPrefix(line, "IpExt:") {
			rows = append(rows, strings.Fields(line))
		}
	}
	return rows[1][slices.Index(rows[0], "OutMcastPkts")]
}

func TestAFirewallThatDropsMulticast(t *testing.T) {
	t.Parallel()
	host := netns.ForTest(t, 1).Hosts[0]
	check := func() (all findings) {
		err := host.Do(func() error {
			o := Options{Discovery: true}
			usable, f := checkInterfaces(o)
			all = findings{f, checkMulticast(t.Context(), o, usable)}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	all := check()
	all.expect(t, "interfaces", OK, "lan0 10.77.0.1")
	all.expect(t, "multicast", OK, "lan0")
	if err := host.BlockMulticast(); err != nil {
		t.Fatal(err)
	}
	check().expect(t, "multicast", Problem, "5353")
	if err := host.Down(); err != nil {
		t.Fatal(err)
	}
	check().expect(t, "interfaces", Warning, "Connect")
}

func TestJudgeLink(t *testing.T) {
	judge := func(fast, slow time.Duration) findings {
		trips := slices.Concat(slices.Repeat([]time.Duration{fast}, 90), slices.Repeat([]time.Duration{slow}, 10))
		return judgeLink(trips, nil, 30)
	}
	const ms = time.Millisecond
	judge(2*ms, 20*ms).expect(t, "jitter", OK, "18.0 ms")
	judge(2*ms, 20*ms).expect(t, "loss", OK, "0%")
	judge(2*ms, 82*ms).expect(t, "jitter", Warning, "j_min_ms = 120")
	judge(150*ms, 230*ms).expect(t, "jitter", OK, "80.0 ms")
	judge(150*ms, 230*ms).expect(t, "round trip", Warning, "150.0 ms")
	findings(judgeLink(nil, nil, 30)).expect(t, "loss", Problem, "100%")
}

func TestOnlyOtherMachinesProveTheNetwork(t *testing.T) {
	here, there := net.Sighting{Addrs: []string{"127.0.0.1:1"}}, net.Sighting{Addrs: []string{"10.0.0.2:1"}}
	findings{judgeSightings([]net.Sighting{here}, nil, nil)}.expect(t, "discovery", Warning, "0 from other machines, 1 from this one")
	findings{judgeSightings([]net.Sighting{here, there}, nil, nil)}.expect(t, "discovery", OK, "1 from other machines")
}
