//go:build unix

package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol/board"
)

// fake writes an engine in sh that greets properly and treats other commands by the given cases.
// Every process of it holds a FIFO open, so gone returns only when all of them have ended.
func fake(t *testing.T, cases string) (command string, gone func()) {
	t.Helper()
	dir := t.TempDir()
	fifo, script := filepath.Join(dir, "alive"), filepath.Join(dir, "my engine.sh")
	text := "exec 3>'" + fifo + "'\nwhile read -r line; do case $line in\n" + cases + `
uci) printf 'id name Fake\033[2J\r\nuciok\r\n';;
isready) echo readyok;;
quit) exit;;
esac; done`
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.WriteFile(script, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		if f, err := os.Open(fifo); err == nil {
			_, _ = io.Copy(io.Discard, f)
			_ = f.Close()
			close(ended)
		}
	}()
	return "sh '" + script + "'", func() {
		t.Helper()
		select {
		case <-ended:
		case <-time.After(20 * time.Second):
			t.Error("a process of the engine is still running")
		}
	}
}

func openFake(t *testing.T, cases string, stop time.Duration) (Engine, func()) {
	t.Helper()
	command, gone := fake(t, cases)
	e, err := openUCI(t.Context(), Setup{Command: command}, patience{start: time.Minute, stop: stop})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e, gone
}

var firstMove = Request{Position: board.Start(), MoveTime: 10}

func TestBadEngines(t *testing.T) {
	for name, c := range map[string]struct{ onGo, want string }{
		"dies":              {`echo 'out of memory' >&2; exit 3`, `died (exit status 3), saying "out of memory"`},
		"exits":             {`exit`, "exited"},
		"leaves a child":    {`sleep 60 & exit 1`, "died"},
		"closes its output": {`exec >&-; sleep 60`, "died"},
		"hangs":             {`sleep 60`, "hung"},
		"chatters":          {`while sleep 0.01; do echo info; done`, "hung"},
		"floods":            {`yes "$(printf %9999s info)" | head -n 9999; sleep 60`, "printed over 16 MB"},
		"one endless line":  {`head -c 999999 /dev/zero; sleep 60`, "a line of over 64 KB"},
		"illegal move":      {`echo bestmove e2e5`, `illegal move "e2e5"`},
		"no move":           {`echo bestmove`, "illegal move"},
		"escape codes":      {`printf 'bestmove \033[2J\n'`, `illegal move "\x1b[2J"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stop := time.Minute
			if c.want == "hung" {
				stop = 100 * time.Millisecond
			}
			e, gone := openFake(t, "go*) "+c.onGo+";;", stop)
			_, err := e.Move(t.Context(), firstMove)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			gone()
			if _, again := e.Move(t.Context(), firstMove); !errors.Is(again, err) {
				t.Errorf("the next call gave %v", again)
			}
		})
	}
}

func TestNotAnEngine(t *testing.T) {
	t.Parallel()
	command, gone := fake(t, "uci) sleep 60;;")
	if _, err := openUCI(t.Context(), Setup{Command: command}, patience{start: time.Second}); err == nil || !strings.Contains(err.Error(), "UCI greeting") {
		t.Errorf("got %v", err)
	}
	gone()
}

func TestSlowEngineIsToldToStop(t *testing.T) {
	e, _ := openFake(t, "stop) echo bestmove e2e4 ponder e7e5;;", time.Minute)
	if m, err := e.Move(t.Context(), firstMove); err != nil || m.UCI() != "e2e4" {
		t.Errorf("got %v, %v", m, err)
	}
	if name := e.Name(); !strings.HasPrefix(name, "Fake") || strings.ContainsAny(name, "\x1b\r") {
		t.Errorf("its name is %q", name)
	}
	if _, err := e.Analyse(t.Context(), board.Start(), 1); err == nil || !strings.Contains(err.Error(), "no score") {
		t.Errorf("got %v", err)
	}
}

func TestAbandonedSearchDoesNotAnswerTheNext(t *testing.T) {
	e, _ := openFake(t, `stop) echo bestmove a2a3;;
"go wtime 59950 btime 29950 winc 2000 binc 2000") echo bestmove d2d4;;`, time.Minute)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := e.Move(ctx, Request{Position: board.Start(), MoveTime: ample}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	r := Request{Position: board.Start(), Clocks: [2]clocks.Millis{60_000, 30_000}, Increment: 2000}
	if m, err := e.Move(t.Context(), r); err != nil || m.UCI() != "d2d4" {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestCloseEndsASearch(t *testing.T) {
	t.Parallel()
	e, gone := openFake(t, "go*|quit) sleep 60;;", time.Minute)
	time.AfterFunc(50*time.Millisecond, func() { _ = e.Close() })
	if _, err := e.Move(t.Context(), Request{Position: board.Start(), MoveTime: ample}); !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
	gone()
}

func TestSetupReachesTheEngine(t *testing.T) {
	const (
		skill = "option name Skill Level type spin default 20 min 0 max 20\\n"
		elo   = "option name UCI_LimitStrength type check default false\\noption name UCI_Elo type spin default 1300 min 1300 max 2700\\n"
	)
	for _, c := range []struct {
		offers string
		setup  Setup
		want   string
	}{
		{skill + elo, Setup{}, "go movetime 10"},
		{skill + elo, Setup{Level: 1}, "name Skill Level value 0|go movetime 10"},
		{skill, Setup{Level: 8, Options: []Option{{"skill level", "3"}}}, "name Skill Level value 20|name Skill Level value 3|go movetime 10"},
		{elo, Setup{Level: 2}, "name UCI_LimitStrength value true|name UCI_Elo value 1500|go movetime 10"},
		{"", Setup{Level: 3}, "go movetime 10 depth 3"},
		{skill, Setup{Options: []Option{{"Skil", "3"}}}, `no option "Skil"; it has: Skill Level`},
		{skill, Setup{Options: []Option{{"Skill Level", "21"}}}, "from 0 to 20"},
		{elo, Setup{Options: []Option{{"UCI_LimitStrength", "maybe"}}}, "true or false"},
	} {
		heard := filepath.Join(t.TempDir(), "heard")
		c.setup.Command, _ = fake(t, "uci) printf '"+c.offers+"uciok\\n';;\n"+
			`setoption*) printf '%s|' "${line#setoption }" >>'`+heard+"';;\n"+`go*) printf %s "$line" >>'`+heard+"'; echo bestmove e2e4;;")
		e, err := c.setup.Open(t.Context())
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			continue
		}
		_, err = e.Move(t.Context(), firstMove)
		if got, _ := os.ReadFile(heard); err != nil || string(got) != c.want {
			t.Errorf("got %q, %v, want %q", got, err, c.want)
		}
		_ = e.Close()
	}
}

func TestAnalysisKeepsTheLegalPartOfTheBestLine(t *testing.T) {
	e, _ := openFake(t, `go*) echo info score cp 30 pv e2e4 e7e5 e4e5 a7a6; echo info score cp 90 lowerbound pv e2e4; echo bestmove e2e4;;`, time.Minute)
	if a, err := e.Analyse(t.Context(), board.Start(), 10); err != nil || fmt.Sprint(a) != "{+0.30 [e2e4 e7e5] false}" {
		t.Errorf("got %v, %v", a, err)
	}
}

func TestAnalysisKeepsALineThatALaterReportCutsShort(t *testing.T) {
	e, _ := openFake(t, `go*) echo info score cp 30 pv e2e4 e7e5 g1f3; echo info score cp 35 pv d2d4 d7d5; echo info score cp 40 pv e2e4; echo bestmove e2e4;;`, time.Minute)
	if a, err := e.Analyse(t.Context(), board.Start(), 10); err != nil || fmt.Sprint(a) != "{+0.40 [e2e4 e7e5 g1f3] false}" {
		t.Errorf("got %v, %v", a, err)
	}
}

func TestAShallowAnalysisGetsMoreTime(t *testing.T) {
	e, _ := openFake(t, `"go movetime 10") echo info depth 3 score cp 300; echo bestmove a2a3;;
"go movetime 40") echo info depth 12 score cp 30; echo bestmove e2e4;;`, time.Minute)
	for _, limit := range []clocks.Millis{10, 40} {
		if a, err := e.Analyse(t.Context(), board.Start(), limit); err != nil || fmt.Sprint(a) != "{+0.30 [e2e4] false}" {
			t.Errorf("got %v, %v", a, err)
		}
	}
}
