package clocks

// Settling reports whether a settle is open.
func (t *Transit) Settling() bool { return t.settling }

// Settles counts the settles that have closed.
func (t *Transit) Settles() int { return t.settles }

// OpenSettle is the effect of a valid LINK.
func (t *Transit) OpenSettle() { t.settling, t.unlinked = true, t.ledger }

// ForgetSettle undoes the LINK of a settle that the game's end has cut short.
// The collected samples join the old windows, and are charged if asked.
func (t *Transit) ForgetSettle(charged bool) {
	if !t.settling {
		return
	}
	if !charged {
		t.unlinked.pauseLeft, t.unlinked.overdrawn = t.pauseLeft, false
	}
	t.settling, t.ledger = false, t.unlinked
}

func (t *Transit) collect(s *Samples, direction int) Millis {
	u := t.unlinked.join(s, direction)
	if !t.unlinked.overdrawn {
		t.unlinked.charge(&s.Rules, direction, u)
	}
	for d, end := range t.unlinked.next {
		if end-t.next[d] < s.Rules.Settle {
			return 0
		}
	}
	return t.closeSettle(s)
}

// closeSettle charges one direction after the other. The floors no longer
// change, so that comes to the same as the order of arrival.
func (t *Transit) closeSettle(s *Samples) (excess Millis) {
	t.settling, t.first = false, t.next
	t.settles++
	for d, end := range t.unlinked.next {
		for t.next[d] < end {
			t.join(s, d)
		}
	}
	for d := range t.next {
		for _, u := range s.values[d][t.first[d]:t.next[d]] {
			excess += t.charge(&s.Rules, d, u)
		}
	}
	return excess
}
