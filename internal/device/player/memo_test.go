package player

import (
	"testing"

	"pawnterm/clocks"
)

func TestTheGameClockOverARestart(t *testing.T) {
	memo := Memo{Mark: Instant{Device: 500_000, Boot: "a", Wall: 9_000_000}, Game: 60_000, Lease: 62_000}
	for name, c := range map[string]struct {
		now  Instant
		want clocks.Millis
	}{
		"the same boot ignores the date":    {Instant{Device: 500_300, Boot: "a", Wall: 1}, 60_300},
		"a reboot starts from the lease":    {Instant{Device: 520_000, Boot: "b", Wall: 9_045_000}, 62_000},
		"an older snapshot of the machine":  {Instant{Device: 100, Boot: "a", Wall: 9_010_000}, 62_000},
		"a system that can't name its boot": {Instant{Device: 500_300, Wall: 9_000_300}, 62_000},
	} {
		if got := memo.gameTime(c.now); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}

func FuzzMemo(f *testing.F) {
	f.Add(Memo{Game: 5, Heartbeat: []byte{1}, Addrs: []string{"a:1"}, Least: clocks.Bound{Known: true, Offset: -3}}.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		memo, err := ParseMemo(data)
		if err != nil {
			return
		}
		if again, err := ParseMemo(memo.Bytes()); err != nil || string(again.Bytes()) != string(memo.Bytes()) {
			t.Fatalf("%s does not survive being stored: %v", data, err)
		}
	})
}

func TestBucket(t *testing.T) {
	bucket, taken := NewBucket(5, 100, 0), 0
	for now := range clocks.Second + 1 {
		for bucket.Take(now) {
			taken++
		}
	}
	if taken != 15 {
		t.Fatalf("a burst of 5 and 10 a second let %d through in a second", taken)
	}
}
