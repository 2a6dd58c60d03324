package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawnterm/internal/arbiter/ledger"
)

const (
	maxPending = 4096
	// commitGap gathers steps under load: a commit costs as much as ten of them.
	commitGap = 4 * time.Millisecond
)

var errStopping = errors.New("the arbiter is stopping")

// committer makes steps durable, many in one commit, and only then lets out what
// they say. It keeps their order.
type committer struct {
	ledger  *ledger.Ledger
	clock   *clock
	pending chan job
	closing chan struct{}
	stopped chan struct{}
}

type job struct {
	filing *ledger.Filing // nil if there is nothing to write
	// then runs once this and every earlier job is on the disk. It must not block.
	then func()
}

func newCommitter(l *ledger.Ledger, clock *clock) *committer {
	return &committer{l, clock, make(chan job, maxPending), make(chan struct{}), make(chan struct{})}
}

func (c *committer) submit(j job) {
	select {
	case c.pending <- j:
	case <-c.stopped:
	}
}

// flush waits until all that was submitted is durable.
func (c *committer) flush(ctx context.Context) error {
	done := make(chan struct{})
	c.submit(job{then: func() { close(done) }})
	select {
	case <-done:
		return nil
	case <-c.stopped:
		return errStopping
	case <-ctx.Done():
		return ctx.Err()
	}
}

// run stops at the first failure: the games in memory are then ahead of the
// disk, and nothing that they say may leave.
func (c *committer) run(fail func(error)) {
	defer close(c.stopped)
	for {
		var first job
		select {
		case first = <-c.pending:
		case <-c.closing:
			if len(c.pending) == 0 {
				return
			}
			first = <-c.pending
		}
		batch := []job{first}
		for range len(c.pending) {
			batch = append(batch, <-c.pending)
		}
		if err := c.commit(batch); err != nil {
			fail(fmt.Errorf("the arbiter stopped, since it can't store its receipts: %w", err))
			return
		}
	}
}

func (c *committer) commit(batch []job) error {
	var filings []*ledger.Filing
	for _, j := range batch {
		if j.filing != nil {
			filings = append(filings, j.filing)
		}
	}
	began := time.Now()
	if len(filings) > 0 {
		if err := c.clock.whileWriting(func() error { return c.ledger.File(filings) }); err != nil {
			return err
		}
	}
	for _, j := range batch {
		j.then()
	}
	if len(filings) > 0 {
		time.Sleep(commitGap - time.Since(began))
	}
	return nil
}

// close stores what is pending.
func (c *committer) close() {
	close(c.closing)
	<-c.stopped
}
