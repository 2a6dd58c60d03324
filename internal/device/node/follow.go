package node

import (
	"context"
	"iter"

	"pawnterm/internal/view"
)

// Latest yields the newest snapshot whenever there is one, and skips those that
// the loop was too busy for. It ends with ctx or the runner.
func (r *Runner) Latest(ctx context.Context) iter.Seq[*view.Snapshot] {
	newest := make(chan *view.Snapshot, 1)
	r.Observe(func(s *view.Snapshot) {
		select {
		case <-newest:
		default:
		}
		newest <- s
	})
	return func(yield func(*view.Snapshot) bool) {
		for {
			select {
			case s := <-newest:
				if !yield(s) {
					return
				}
			case <-ctx.Done():
				return
			case <-r.done:
				return
			}
		}
	}
}
