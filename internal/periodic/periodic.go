// Package periodic repeats work on the machine's clock.
package periodic

import (
	"context"
	"time"
)

// Run calls work after each interval, and returns when ctx ends.
func Run(ctx context.Context, interval time.Duration, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work()
		}
	}
}
