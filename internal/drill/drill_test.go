package drill

import (
	"testing"
)

func TestEveryDrillPasses(t *testing.T) {
	for _, d := range append(All(), FairGame()) {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			result := d.Start(1).Finish()
			for _, line := range result.Story {
				t.Logf("%6d %s", line.At, line.Text)
			}
			if !result.Pass {
				t.Errorf("expected %q\nobserved %q", result.Expected, result.Observed)
			}
		})
	}
}
