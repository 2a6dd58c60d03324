package clocks

import "testing"

func TestTheLagAccount(t *testing.T) {
	rules := LagRules{Budget: 2000, MostGain: 390}
	var a LagAccount
	for _, step := range []struct {
		what                           string
		waited, thought, gain, balance Millis
	}{
		{"a quick move gains J", 1001, 1000, 30, 2029},
		{"thought beyond the wait earns nothing", 100, 5000, 30, 2059},
		{"three gains are the most that is saved", 0, 0, 20, 2060},
		{"the gain is capped", 1500, 0, 9000, 950},
		{"an overdraft", 1000, 0, 30, -20},
	} {
		a.Waited = step.waited
		if a.SettleMove(rules, step.thought, step.gain); a.Balance(rules) != step.balance {
			t.Fatalf("%s: the balance is %d, want %d", step.what, a.Balance(rules), step.balance)
		}
	}
	if a.Unpaid != 2500 {
		t.Errorf("%d ms went unpaid", a.Unpaid)
	}
	a.Refill(800)
	a.Waited = 900
	if a.SettleMove(rules, 0, 9000); a.Balance(rules) != 1900 {
		t.Errorf("after going on over a round trip of 800 ms, the balance is %d", a.Balance(rules))
	}
}
