// Command arbiterbench measures a real arbiter process on loopback, with many
// online games at one move a second each and a browser on its page. It exits
// with 1 if the arbiter misses a target or loses anything.
//
//	go run ./tools/arbiterbench -games 500
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pawnterm/internal/testkit/crowd"
)

const (
	targetP99       = 50 * time.Millisecond
	targetMegabytes = 300
	// targetPace is the share of a move a second that the games must keep up.
	targetPace = 0.98
)

func main() {
	games := flag.Int("games", 500, "how many games at once")
	seconds := flag.Int("seconds", 80, "how long they last; 80 is a game of 40 moves")
	binary := flag.String("binary", "", "the pawnterm to measure (default: build it)")
	parent := flag.String("dir", "", "where to put the arbiter's home, which must be on a real disk (default: the temporary folder)")
	flag.Parse()
	if err := run(*games, *seconds, *binary, *parent); err != nil {
		fmt.Fprintln(os.Stderr, "arbiterbench:", err)
		os.Exit(1)
	}
}

func run(games, seconds int, binary, parent string) error {
	if games < 1 || seconds < 1 {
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
	return measure(arbiter, games, seconds)
}

func measure(arbiter *crowd.Process, games, seconds int) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(3*seconds+60+games/5)*time.Second)
	defer cancel()
	players, err := crowd.Gather(ctx, arbiter.Identity, games, seconds, time.Second)
	if err != nil {
		return err
	}
	go browse(ctx, arbiter.Page)
	took, err := players.Play(ctx)
	if err != nil {
		return err
	}
	megabytes, err := peakMegabytes(arbiter.Process.Pid)
	if err := errors.Join(err, players.Audit(ctx)); err != nil {
		return err
	}
	arbiter.Kill()

	latencies := players.Latencies()
	at := func(share float64) time.Duration {
		return latencies[int(share*float64(len(latencies)-1))].Round(100 * time.Microsecond)
	}
	pace := float64(len(latencies)) / took.Seconds()
	fmt.Printf("%d games, %d connections, %d moves at %.0f a second; every receipt audited\n", games, 2*games, len(latencies), pace)
	fmt.Printf("anchor to receipt: median %v, p99 %v, longest %v\n", at(0.5), at(0.99), at(1))
	fmt.Printf("arbiter: %d MB at its peak, %.1f s of processor time with joining and the audit\n",
		megabytes, (arbiter.ProcessState.UserTime() + arbiter.ProcessState.SystemTime()).Seconds())
	if at(0.99) >= targetP99 || megabytes >= targetMegabytes || pace < targetPace*float64(games) {
		return fmt.Errorf("not held: the targets are a move a second, a p99 under %v and under %d MB", targetP99, targetMegabytes)
	}
	return nil
}

// browse asks for the page's state as often as the page does.
func browse(ctx context.Context, page string) {
	for ; ctx.Err() == nil; time.Sleep(400 * time.Millisecond) {
		if response, err := http.Get(page + "state.json"); err == nil {
			_, _ = io.Copy(io.Discard, response.Body) // it is only load
			_ = response.Body.Close()
		}
	}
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
