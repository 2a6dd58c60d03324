//go:build unix

package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
	"pawnterm/keys"
	"pawnterm/net"
)

// TestDiscoveryOnlooker is no test, but the program that onlookerOn runs: a lobby's list, as lines.
func TestDiscoveryOnlooker(t *testing.T) {
	if !slices.Contains(os.Args, "onlooker") {
		t.Skip("other tests run it")
	}
	var before []string
	d := net.NewDiscovery(net.DiscoveryConfig{})
	d.Announce(net.Presence{Name: "onlooker", Key: keys.FromSeed(sha256.Sum256(fmt.Append(nil, os.Getpid()))).Public(), Port: 1})
	d.Browse(context.Background(), func(list []net.Sighting) {
		var now []string
		for _, s := range list {
			if now = append(now, s.Name); !slices.Contains(before, s.Name) {
				fmt.Printf("came %s.\n", s.Name)
			}
		}
		for _, name := range before {
			if !slices.Contains(now, name) {
				fmt.Printf("went %s.\n", name)
			}
		}
		before = now
	})
}

func onlookerOn(t *testing.T, host *netns.Host) *playProcess {
	home := playHomeOn(t, "onlooker", host)
	home.run = func(string, ...string) *exec.Cmd {
		return host.Command(os.Args[0], "-test.run=^TestDiscoveryOnlooker$", "onlooker")
	}
	return home.start("look")
}

// slowest is how long after start the last of the onlookers printed the words.
func slowest(onlookers []*playProcess, words string, start time.Time) (took time.Duration) {
	for _, o := range onlookers {
		took = max(took, o.hear(words).At.Sub(start))
	}
	return took.Round(time.Millisecond)
}

// PAWNTERM_HALL=100 and -v give the figures in docs/network.md.
func TestDiscoveryInAHall(t *testing.T) {
	t.Parallel()
	size, err := strconv.Atoi(os.Getenv("PAWNTERM_HALL"))
	idle := time.Minute // the longest backoff
	if err != nil {
		size, idle = 12, 3*time.Second
	}
	for _, loss := range []int{0, 10} {
		t.Run(fmt.Sprint("loss=", loss), func(t *testing.T) {
			t.Parallel()
			fillAHall(t, size, loss, idle)
		})
	}
}

func fillAHall(t *testing.T, size, loss int, idle time.Duration) {
	hosts := netns.ForTest(t, 1+size+size/5).Hosts
	extra := playHomeOn(t, "", hosts[0])
	tap, err := hosts[0].Tap(netns.Interface)
	extra.must(err)
	defer tap.Close()
	var onlookers, lobbies []*playProcess
	var last *playHome
	for n, host := range hosts[1:] {
		extra.must(host.Lose(loss))
		switch home := playHomeOn(t, fmt.Sprint("p", n), host); {
		case n >= size:
			onlookers = append(onlookers, onlookerOn(t, host))
		case n == size-1:
			last = home
		default:
			lobbies = append(lobbies, home.play())
			lobbies[n].addr()
		}
	}
	for _, p := range lobbies {
		slowest(onlookers, "came "+p.name+".", time.Now())
	}
	time.Sleep(5 * time.Second) // for the first three announcements of each

	peaks := func(what string, start time.Time, took time.Duration) {
		time.Sleep(time.Until(start.Add(2 * time.Second)))
		_, peak := tap.Since(start)
		if t.Logf("%s: seen by all %d onlookers after %v; at most %d packets in a second", what, len(onlookers), took, peak); peak > 5*size {
			t.Error("that is over five packets for each lobby")
		}
	}
	start := time.Now()
	time.Sleep(idle)
	total, _ := tap.Since(start)
	perSecond := float64(total) / time.Since(start).Seconds()
	if t.Logf("%d idle lobbies: %.1f packets a second", size-1+len(onlookers), perSecond); perSecond > float64(size) {
		t.Error("that is over one packet for each lobby")
	}

	start = time.Now()
	newcomer := last.play()
	peaks("one starts", start, slowest(onlookers, "came "+last.name+".", start))

	start = time.Now()
	newcomer.signal(syscall.SIGTERM)
	took := slowest(onlookers, "went "+last.name+".", start)
	if peaks("one quits", start, took); loss == 0 && took > 4*time.Second {
		t.Error("its goodbye was not honoured")
	}

	start = time.Now()
	lobbies[0].kill()
	peaks("one is killed", start, slowest(onlookers, "went p0.", start))

	extra.must(hosts[0].Lose(loss))
	listed, running := len(peersSeenBy(extra)), size-2+len(onlookers)
	if t.Logf("`peers` lists %d of %d", listed, running); listed < running && loss == 0 {
		t.Fail()
	}
	for _, o := range onlookers {
		if e := o.take(func(e *playEvent) bool { return strings.HasPrefix(e.Line, "went") }); e != nil {
			t.Errorf("a running lobby was dropped: %s", e.Line)
		}
	}
}
