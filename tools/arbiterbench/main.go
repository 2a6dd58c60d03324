// Command arbiterbench measures a real arbiter process on loopback, with many
// online games at one move a second each and many viewers on its page. It exits
// with 1 if the arbiter misses a target or loses anything.
//
//	go run ./tools/arbiterbench
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pawnterm/internal/testkit/crowd"
)

const (
	targetP99       = 50 * time.Millisecond
	targetPushP99   = 200 * time.Millisecond
	targetMegabytes = 300
	// targetPace is the share of a move a second that the games must keep up.
	targetPace = 0.98
)

type load struct{ games, viewers, seconds int }

func main() {
	var l load
	flag.IntVar(&l.games, "games", 1000, "how many games at once")
	flag.IntVar(&l.viewers, "viewers", 200, "how many pages watch them")
	flag.IntVar(&l.seconds, "seconds", 80, "how long they last; 80 is a game of 40 moves")
	binary := flag.String("binary", "", "the pawnterm to measure (default: build it)")
	parent := flag.String("dir", "", "where to put the arbiter's home, which must be on a real disk (default: the temporary folder)")
	flag.Parse()
	if err := run(l, *binary, *parent); err != nil {
		fmt.Fprintln(os.Stderr, "arbiterbench:", err)
		os.Exit(1)
	}
}

func run(l load, binary, parent string) error {
	if l.games < 1 || l.seconds < 1 {
		return errors.New("-games and -seconds must be 1 or more")
	}
	dir, err := os.MkdirTemp(parent, "arbiterbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if binary == "" {
		binary = filepath.Join(dir, "pawnterm.exe")
		if output, err := exec.Command("go", "build", "-o", binary, "pawnterm/cmd/pawnterm").CombinedOutput(); err != nil {
			return fmt.Errorf("build pawnterm: %w\n%s", err, output)
		}
	}
	arbiter, err := crowd.Start(exec.Command(binary, "arbiter", "serve", "--json", "--home", dir, "--listen", "127.0.0.1:0", "--no-discovery"))
	if err != nil {
		return err
	}
	defer arbiter.Kill()
	return measure(arbiter, l)
}

func measure(arbiter *crowd.Process, l load) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(l.seconds+60+l.games/10)*time.Second)
	defer cancel()
	players, err := crowd.Gather(ctx, arbiter.Identity, l.games, l.seconds, time.Second)
	if err != nil {
		return err
	}
	if err := players.Watch(ctx, arbiter.Page, l.viewers); err != nil {
		return err
	}
	took, err := players.Play(ctx)
	if err != nil {
		return err
	}
	megabytes, err := peakMegabytes(arbiter.Process.Pid)
	if err := errors.Join(err, players.Audit(context.Background())); err != nil {
		return err
	}
	arbiter.Kill()

	receipts, sightings := players.Latencies(), players.Sightings()
	pace := float64(len(receipts)) / took.Seconds()
	fmt.Printf("%d games, %d viewers, %d moves at %.0f a second; every receipt audited\n", l.games, l.viewers, len(receipts), pace)
	fmt.Println("anchor to receipt:", spread(receipts))
	fmt.Printf("anchor to viewer:  %s, of %d\n", spread(sightings), len(sightings))
	fmt.Printf("arbiter: %d MB at its peak, %.1f s of processor time with joining and the audit\n",
		megabytes, (arbiter.ProcessState.UserTime() + arbiter.ProcessState.SystemTime()).Seconds())
	if at(receipts, 0.99) >= targetP99 || at(sightings, 0.99) >= targetPushP99 || megabytes >= targetMegabytes || pace < targetPace*float64(l.games) {
		return fmt.Errorf("not held: the targets are a move a second, a p99 under %v to the receipt and %v to a viewer, and under %d MB",
			targetP99, targetPushP99, targetMegabytes)
	}
	return nil
}

func at(sorted []time.Duration, share float64) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(share*float64(len(sorted)-1))].Round(100 * time.Microsecond)
}

func spread(sorted []time.Duration) string {
	return fmt.Sprintf("median %v, p99 %v, longest %v", at(sorted, 0.5), at(sorted, 0.99), at(sorted, 1))
}

func peakMegabytes(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, fmt.Errorf("memory is measured only on Linux: %w", err)
	}
	var kibibytes int
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
