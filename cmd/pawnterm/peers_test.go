package main

import (
	"encoding/json"
	"strings"
	"testing"

	"pawnterm/internal/testkit/netns"
	"pawnterm/keys"
	"pawnterm/net"
)

func TestPeersListsPlayersAndArbitersApart(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	key := keys.FromSeed([32]byte{1}).Public()
	for _, p := range []net.Presence{{Name: "象棋\x1b", Key: key, Port: 1, Playing: true}, {Name: "hall", Key: key, Port: 2, Arbiter: true}} {
		discovery := net.NewDiscovery(net.DiscoveryConfig{})
		t.Cleanup(discovery.Close)
		discovery.Announce(p)
	}
	peers := func(flags ...string) string {
		var out strings.Builder
		a := newApp()
		a.stdout = &out
		root := newRoot(a)
		root.SetArgs(append([]string{"peers", "--home", t.TempDir()}, flags...))
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want := "NAME   STATUS   ADDRESS      FINGERPRINT\n象棋\uFFFD  playing  127.0.0.1:1  " + key.Fingerprint() + "\n"
	if got := peers(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	var line peerLine
	if err := json.Unmarshal([]byte(peers("--arbiters", "--json")), &line); err != nil || line.Name != "hall" || line.Addrs[0] != "127.0.0.1:2" {
		t.Errorf("got %+v, %v", line, err)
	}
}
