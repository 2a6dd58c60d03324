package bot

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pawnterm/clocks"
)

func TestACrowdOfBotsKeepsToItsShareAndStillAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const share, limit = 0.5, clocks.Millis(200)
		queue, began := NewQueue(share), time.Now()
		var thought, longestWait time.Duration // only a bot whose turn it is writes them
		var bots sync.WaitGroup
		for range 50 {
			bots.Go(func() {
				for range 100 {
					asked := time.Now()
					queue.inTurn(context.Background(), limit, func(limit clocks.Millis) {
						time.Sleep(limit.Duration())
						thought, longestWait = thought+limit.Duration(), max(longestWait, time.Since(asked))
					})
				}
			})
		}
		bots.Wait()
		if allowed := time.Duration(share*float64(time.Since(began))) + time.Second + limit.Duration(); thought > allowed || longestWait > 2*time.Second {
			t.Errorf("they thought for %v of the %v allowed, and one waited %v", thought, allowed, longestWait)
		}
		time.Sleep(time.Minute) // for the last rest
	})
}
