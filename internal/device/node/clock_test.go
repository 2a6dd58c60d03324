package node

import "testing"

func TestDeviceTimeGoesForwardByTheMillisecond(t *testing.T) {
	// A loaded machine hides some steps, and a coarse clock all of them.
	for before, steps := deviceTime(), 0; steps < 500; {
		switch now := deviceTime(); {
		case now < before:
			t.Fatalf("the clock went from %d to %d", before, now)
		case now == before+1:
			return
		case now > before:
			before, steps = now, steps+1
		}
	}
	t.Error("no step was as small as a millisecond")
}
