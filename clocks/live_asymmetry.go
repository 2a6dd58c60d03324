package clocks

import "slices"

type direction uint8

const (
	outward direction = iota
	inward
)

// tripWindows holds the chain's latest samples since a link was last down, each
// with the slowest ping of its time.
type tripWindows struct {
	since   Millis
	samples [2][]tripSample
	longest Millis // the slowest ping since the last sample
	fresh   bool   // a sample was added since the last check
}

type tripSample struct {
	transit, at, longestPing Millis
}

func (w *tripWindows) add(dir direction, transit, now Millis, window int) {
	kept := w.samples[dir][max(0, len(w.samples[dir])-window+1):]
	kept = append(kept, tripSample{transit, now, w.longest})
	w.samples[dir] = kept
	w.longest, w.fresh = 0, true
}

// checkAsymmetry compares the chain's fastest round trip with the slowest ping.
// A ping behind a record waits for both devices' disks, so a slow disk shows in
// the pings too, and passes.
func (m *Monitor) checkAsymmetry() {
	w := &m.trips
	if !w.fresh || min(len(w.samples[outward]), len(w.samples[inward])) < max(m.rules.SampleWindow, minAsymmetrySamples) {
		return
	}
	w.fresh = false
	pings := w.longest
	var floors [2]tripSample
	for dir, samples := range w.samples {
		floors[dir] = slices.MinFunc(samples, func(a, b tripSample) int { return int(a.transit - b.transit) })
		for _, s := range samples {
			pings = max(pings, s.longestPing)
		}
	}
	chain := floors[outward].transit + floors[inward].transit - m.rules.drift(floors[outward].at, floors[inward].at)
	m.judge(Asymmetry, chain-pings, max(m.rules.JMin, Millis(m.rules.JRTTMult)*pings, 2*margin))
}

// minAsymmetrySamples turns the check off for a profile whose windows are so
// short that chance could fill them with stalls.
const minAsymmetrySamples = 8
