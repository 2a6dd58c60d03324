package hall

import (
	"sync"
	"time"
)

// cacheTime is how long one answer serves every browser that asks.
const cacheTime = 200 * time.Millisecond

// cache makes a full hall cost the arbiter no more than one projector.
type cache[T any] struct {
	fill func() (T, error)

	mu     sync.Mutex
	value  T
	err    error
	filled time.Time
}

func (c *cache[T]) get() (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.filled) >= cacheTime {
		c.value, c.err = c.fill()
		c.filled = time.Now()
	}
	return c.value, c.err
}
