package db

import (
	"sync"
	"time"
)

// SQLite folds its log into the database inside whichever commit fills the log,
// which would hold up one move in a few hundred. So the reading connection does
// it, earlier, just after a burst of commits.
const (
	commitsPerCheckpoint = 64
	checkpointDelay      = 25 * time.Millisecond
	overduePages         = 4000 // SQLite's own checkpoint, should those fall behind
)

type checkpointer struct {
	mutex   sync.Mutex
	commits int
	timer   *time.Timer
	stopped bool
	running sync.WaitGroup
}

func (c *checkpointer) afterCommit(f *File) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.commits++; c.commits < commitsPerCheckpoint || c.timer != nil || c.stopped {
		return
	}
	c.running.Add(1)
	c.timer = time.AfterFunc(checkpointDelay, func() {
		defer c.running.Done()
		before := c.count()
		checkpoint(f.reader)
		// The log starts afresh only once all of it is folded. A writer that never
		// pauses so has to wait, but only for what it added in the meantime.
		if c.count() != before {
			checkpoint(f.writer)
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.commits, c.timer = 0, nil
	})
}

func (c *checkpointer) count() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.commits
}

// A checkpoint that fails loses nothing, and the next one does its work.
func checkpoint(on *connection) {
	_ = on.use(func(tx *Tx) { tx.Exec("PRAGMA wal_checkpoint(PASSIVE)") })
}

func (c *checkpointer) stop() {
	c.mutex.Lock()
	if c.timer != nil && c.timer.Stop() {
		c.running.Done()
	}
	c.stopped = true
	c.mutex.Unlock()
	c.running.Wait()
}
