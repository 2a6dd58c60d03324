package bot

import (
	"context"
	"sync/atomic"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/bulkhead"
)

// Queue makes many bots think one at a time, within one share of a processor.
type Queue struct {
	turn    chan struct{}
	waiting atomic.Int64
	share   *bulkhead.Share
}

// NewQueue takes the fraction of one processor that all its bots may use together.
func NewQueue(fraction float64) *Queue {
	return &Queue{turn: make(chan struct{}, 1), share: bulkhead.NewShare(fraction, time.Second)}
}

// inTurn calls think, unless ctx ends first. The more bots wait, the shorter each may think,
// so that a crowd gets weaker answers and not slower ones. A nil Queue has no limit.
func (q *Queue) inTurn(ctx context.Context, limit clocks.Millis, think func(limit clocks.Millis)) {
	if q == nil {
		think(limit)
		return
	}
	q.waiting.Add(1)
	defer q.waiting.Add(-1)
	select {
	case q.turn <- struct{}{}:
	case <-ctx.Done():
		return
	}
	began := time.Now()
	defer func() {
		go func() { // the answer need not wait for the rest that follows it
			q.share.SpendSince(context.WithoutCancel(ctx), began)
			<-q.turn
		}()
	}()
	think(max(1, limit/clocks.Millis(q.waiting.Load())))
}
