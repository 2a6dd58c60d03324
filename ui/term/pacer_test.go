package term

import (
	"testing"
	"time"
)

func TestPacerLetsBurstsThroughAndHoldsFloods(t *testing.T) {
	var pace pacer
	start := time.Unix(1, 0)
	now, frames := start, 0
	for ; now.Sub(start) < time.Second; frames++ {
		wait := pace.wait(now)
		if (wait == 0) != (frames < frameBurst) {
			t.Fatalf("frame %d waits %v", frames, wait)
		}
		now = now.Add(wait)
	}
	if frames != 250+frameBurst {
		t.Errorf("%d frames in a second", frames)
	}
	if wait := pace.wait(now.Add(frameBurst * frameInterval)); wait != 0 {
		t.Errorf("after a rest, a frame waits %v", wait)
	}
}
