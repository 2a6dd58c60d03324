package guest

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAllReadingsTogetherKeepToTheirShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, err := Open(Config{Dir: t.TempDir(), Limits: DefaultLimits()})
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		const readings, each = 100, 100 * time.Millisecond
		began := time.Now()
		for range readings {
			_ = h.read(func() error { time.Sleep(each); return nil })
		}
		// The first second is free, and the other nine take five times as long.
		if took := time.Since(began); took < 44*time.Second || took > 46*time.Second {
			t.Errorf("%v of reading took %v", readings*each, took)
		}
	})
}
