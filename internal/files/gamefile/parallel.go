package gamefile

import (
	"iter"
	"runtime"
)

// Map applies f on all cores, and yields the results in the order of their
// inputs. It reads only a few inputs ahead.
func Map[In, Out any](inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	type job struct {
		input  In
		result chan Out
	}
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		jobs, inOrder, stopped := make(chan job, 4*workers), make(chan chan Out, 4*workers), make(chan struct{})
		defer close(stopped)
		for range workers {
			go func() {
				for j := range jobs {
					j.result <- f(j.input)
				}
			}()
		}
		go func() {
			defer close(inOrder)
			defer close(jobs)
			for input := range inputs {
				j := job{input, make(chan Out, 1)}
				select {
				case inOrder <- j.result:
					jobs <- j
				case <-stopped:
					return
				}
			}
		}()
		for result := range inOrder {
			if !yield(<-result) {
				return
			}
		}
	}
}
