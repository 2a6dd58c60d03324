// Package bulkhead keeps one user's panic, or hunger for the processor and for connections, from the others in a process.
package bulkhead

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

type handlerKey struct{}

// Within returns a context under which Catch hands a panic to caught, with its stack.
func Within(ctx context.Context, caught func(error)) context.Context {
	return context.WithValue(ctx, handlerKey{}, caught)
}

// Catch must be deferred directly. Outside Within it does nothing, and the panic ends the process as usual.
func Catch(ctx context.Context) {
	if caught, ok := ctx.Value(handlerKey{}).(func(error)); ok {
		if cause := recover(); cause != nil {
			caught(panicError(cause))
		}
	}
}

// Try returns work's error, or its panic with the stack.
func Try(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
	}()
	return work()
}

func panicError(cause any) error { return fmt.Errorf("panic: %v\n%s", cause, debug.Stack()) }

// Guarded is work under Catch, for a new goroutine.
func Guarded(ctx context.Context, work func()) func() {
	return func() {
		defer Catch(ctx)
		work()
	}
}

// Share is a part of one processor's time.
type Share struct{ microseconds *rate.Limiter }

// NewShare allows burst at once, and that fraction of the time in the long run.
func NewShare(fraction float64, burst time.Duration) *Share {
	return &Share{rate.NewLimiter(rate.Limit(fraction*1e6), int(burst.Microseconds()))}
}

// SpendSince books the time since began, and waits until the share has made up for it or ctx ends.
func (s *Share) SpendSince(ctx context.Context, began time.Time) {
	_ = s.microseconds.WaitN(ctx, min(int(time.Since(began).Microseconds()), s.microseconds.Burst())) // the caller sees ctx too
}

// Rate allows Burst at once, and PerSecond in the long run.
type Rate struct {
	PerSecond rate.Limit
	Burst     int
}

// Limiter holds one sender to the rate.
func (r Rate) Limiter() *rate.Limiter { return rate.NewLimiter(r.PerSecond, r.Burst) }

// Quota bounds how many of something are held at once, in all and by one holder.
type Quota[K comparable] struct {
	mu    sync.Mutex
	total int
	held  map[K]int
}

// Take returns nil past either limit, and else the way to give it back.
func (q *Quota[K]) Take(holder K, inAll, each int) (release func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.total >= inAll || q.held[holder] >= each {
		return nil
	}
	if q.held == nil {
		q.held = map[K]int{}
	}
	q.total, q.held[holder] = q.total+1, q.held[holder]+1
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.total, q.held[holder] = q.total-1, q.held[holder]-1; q.held[holder] == 0 {
			delete(q.held, holder)
		}
	})
}
