package net

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A datagramQueue sends frames when they are due. Frames with the same delay keep
// their order, because a record's copy is of no use ahead of its predecessor's.
type datagramQueue struct {
	mu      sync.Mutex
	waiting []datagram  // by due time
	timer   *time.Timer // fires when the first is due
}

type datagram struct {
	due   time.Time
	frame []byte
}

// add drops what does not fit: the stream carries everything that matters.
func (q *datagramQueue) add(frame []byte, delays ...time.Duration) {
	frame = slices.Clone(frame)
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting)+len(delays) > maxQueuedDatagrams {
		return
	}
	now := time.Now()
	for _, delay := range delays {
		due, at := now.Add(delay), len(q.waiting)
		for at > 0 && q.waiting[at-1].due.After(due) {
			at--
		}
		q.waiting = slices.Insert(q.waiting, at, datagram{due, frame})
		if at == 0 {
			q.timer.Reset(delay)
		}
	}
}

func (q *datagramQueue) run(ctx context.Context, send func(frame []byte)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.timer.C:
			for _, d := range q.takeDue() {
				send(d.frame)
			}
		}
	}
}

func (q *datagramQueue) takeDue() []datagram {
	q.mu.Lock()
	defer q.mu.Unlock()
	now, count := time.Now(), 0
	for count < len(q.waiting) && !q.waiting[count].due.After(now) {
		count++
	}
	due := q.waiting[:count]
	if q.waiting = q.waiting[count:]; len(q.waiting) > 0 {
		q.timer.Reset(q.waiting[0].due.Sub(now))
	}
	return due
}
