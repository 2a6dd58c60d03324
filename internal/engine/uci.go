package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// patience is how long an engine may stay silent before it counts as hung.
type patience struct {
	start time.Duration // for each answer of the handshake, in which it may load a network
	stop  time.Duration // for its move, once it has been told to stop
}

var usualPatience = patience{start: 10 * time.Second, stop: 3 * time.Second}

const (
	// maxAnswer is the most an engine may print for one command. A minute of Stockfish is some 50 KB.
	maxAnswer = 16 << 20
	// An engine that manages its own clock is stopped when a move has taken this share of it.
	longestShare = 5
	// A fixed move time is cut to this share of the clock.
	fixedShare = 20
	// On a busy machine a short look may stay below this depth, and so miss simple tactics. It gets a longer one.
	soundDepth               = 8
	shortLook  clocks.Millis = 200
)

var (
	errClosed = errors.New("the engine has been closed")
	errLate   = errors.New("the engine did not answer in time")
)

type uci struct {
	command  string
	name     string
	depth    int // the most that a move looks ahead; 0 for no limit
	process  *process
	patience patience
	closed   atomic.Bool

	turn         chan struct{} // held for a whole search; a mutex could not be left when a context ends
	bestMoveOwed bool          // the bestmove of an abandoned search is still to come
	broken       error
}

func openUCI(ctx context.Context, setup Setup, patience patience) (Engine, error) {
	command := setup.Command
	process, err := startProcess(command)
	if err != nil {
		return nil, fmt.Errorf("can't start the engine %q: %w; install it, give its full path, or use %q", command, err, BuiltinCommand)
	}
	e := &uci{command: command, process: process, patience: patience, turn: make(chan struct{}, 1)}
	e.name = protocol.Printable(command, maxQuoted)
	if err := e.greet(ctx, setup); err != nil {
		process.end(0)
		return nil, err
	}
	return e, nil
}

func (e *uci) greet(ctx context.Context, setup Setup) error {
	var offered offers
	e.process.send("uci")
	_, err := e.await(ctx, "uciok", e.patience.start, func(fields []string) {
		if len(fields) > 2 && fields[0] == "id" && fields[1] == "name" {
			e.name = protocol.Printable(strings.Join(fields[2:], " "), maxQuoted)
		} else if o, ok := parseOffer(fields); ok {
			offered = append(offered, o)
		}
	})
	if err == nil {
		var commands []string
		if commands, e.depth, err = setup.commands(offered); err != nil {
			return fmt.Errorf("the engine %q %w", e.command, err)
		}
		e.name = setup.Level.appendTo(e.name)
		e.process.send(append(commands, "ucinewgame", "isready")...)
		_, err = e.await(ctx, "readyok", e.patience.start, nil)
	}
	if errors.Is(err, errLate) {
		return e.fail(fmt.Errorf("did not answer the UCI greeting within %v", e.patience.start))
	}
	return err
}

func (e *uci) Name() string { return e.name }

func (e *uci) Move(ctx context.Context, r Request) (board.Move, error) {
	if len(r.Position.Legal()) == 0 {
		return board.Move{}, errNoMove
	}
	command, limit := goFor(r.limit(fixedShare)), r.limit(fixedShare)
	if r.MoveTime <= 0 && r.timed() {
		command = fmt.Sprintf("go wtime %d btime %d winc %d binc %[3]d", r.usable(protocol.White), r.usable(protocol.Black), r.Increment)
		limit = r.limit(longestShare)
	}
	if e.depth > 0 {
		command += fmt.Sprintf(" depth %d", e.depth)
	}
	return e.search(ctx, r.Position, command, limit, nil)
}

func goFor(limit clocks.Millis) string { return fmt.Sprintf("go movetime %d", limit) }

func (e *uci) Analyse(ctx context.Context, p *board.Position, limit clocks.Millis) (Analysis, error) {
	if score, over := finalScore(p); over {
		return Analysis{Score: score}, nil
	}
	limit = Request{MoveTime: limit}.limit(1)
	a, err := e.analyse(ctx, p, limit)
	if a.Shallow && limit < shortLook {
		return e.analyse(ctx, p, 4*limit)
	}
	return a, err
}

func (e *uci) analyse(ctx context.Context, p *board.Position, limit clocks.Millis) (Analysis, error) {
	var score Score
	var found bool
	var words []string
	var earlier [][]string
	var depth int // 0 if the engine does not say
	// A busy machine may need longer than the limit for the first score, so stop comes late.
	best, err := e.search(ctx, p, goFor(limit), limit+clocks.Second, func(fields []string) {
		s, ok := parseScore(fields, p.Turn())
		// A search that is cut short ends on a bound, with only the start of its line.
		bound := slices.Contains(fields, "lowerbound") || slices.Contains(fields, "upperbound")
		if !ok || bound && found {
			return
		}
		score, found, words = s, true, nil
		if at := slices.Index(fields, "pv"); at >= 0 {
			words, earlier = fields[at+1:], append(earlier, fields[at+1:])
		}
		if at := slices.Index(fields, "depth") + 1; at > 0 && at < len(fields) {
			depth, _ = strconv.Atoi(fields[at])
		}
	})
	if err == nil && !found {
		err = fmt.Errorf("the engine %q gave no score; try another engine", e.command)
	}
	if err != nil {
		return Analysis{}, err
	}
	for _, longer := range slices.Backward(earlier) { // the last line, too, may be only the start of one
		if len(words) > 0 && len(longer) > len(words) && slices.Equal(longer[:len(words)], words) {
			words = longer
		}
	}
	line := ParseLine(words, p)
	if len(line) == 0 {
		line = []board.Move{best}
	}
	return Analysis{Score: score, Line: line, Shallow: depth > 0 && depth < soundDepth && !score.Mate}, nil
}

func (e *uci) search(ctx context.Context, p *board.Position, command string, limit clocks.Millis, see func([]string)) (board.Move, error) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return board.Move{}, ctx.Err()
	}
	if e.broken != nil {
		return board.Move{}, e.broken
	}
	if e.bestMoveOwed {
		if _, err := e.awaitStopped(ctx, nil); err != nil {
			return board.Move{}, err
		}
	}
	e.process.send(positionCommand(p), command)
	answer, err := e.await(ctx, "bestmove", limit.Duration(), see)
	if e.bestMoveOwed = err != nil; e.bestMoveOwed {
		e.process.send("stop")
	}
	if errors.Is(err, errLate) {
		answer, err = e.awaitStopped(ctx, see)
	}
	if err != nil {
		return board.Move{}, err
	}
	m, err := parseBestMove(answer, p)
	if err != nil {
		return board.Move{}, e.fail(err)
	}
	return m, nil
}

func (e *uci) awaitStopped(ctx context.Context, see func([]string)) ([]string, error) {
	answer, err := e.await(ctx, "bestmove", e.patience.stop, see)
	if errors.Is(err, errLate) {
		return nil, e.fail(fmt.Errorf("hung: it gave no move within %v of being told to stop", e.patience.stop))
	}
	e.bestMoveOwed = err != nil
	return answer, err
}

// await returns the words after keyword in the next line that starts with it, showing the lines before it to see.
func (e *uci) await(ctx context.Context, keyword string, limit time.Duration, see func([]string)) ([]string, error) {
	late := time.After(limit)
	for size := 0; size <= maxAnswer; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-late:
			return nil, errLate
		case line, open := <-e.process.out:
			if !open {
				return nil, e.fail(e.process.whySilent())
			}
			size += len(line) + 1
			if fields := strings.Fields(line); len(fields) > 0 && fields[0] == keyword {
				return fields[1:], nil
			} else if see != nil {
				see(fields)
			}
		}
	}
	return nil, e.fail(fmt.Errorf("printed over %d MB without an answer", maxAnswer>>20))
}

// fail ends the engine for good.
func (e *uci) fail(cause error) error {
	e.process.end(0)
	e.broken = fmt.Errorf("the engine %q %w; check that it is a working UCI engine, or use %q", e.command, cause, BuiltinCommand)
	if e.closed.Load() {
		e.broken = errClosed
	}
	return e.broken
}

func (e *uci) Close() error {
	e.closed.Store(true)
	e.process.send("stop", "quit")
	e.process.end(exitGrace)
	return nil
}
