package net

import (
	"errors"
	"fmt"
	"testing"
)

func sighted(n byte, instance, name string) Sighting {
	return Sighting{instance, Presence{Name: name, Key: testKey(n).Public()}, []string{fmt.Sprintf("10.0.0.%d:7296", n)}}
}

func TestNoAnnouncementCapturesAnAddress(t *testing.T) {
	for _, peer := range []string{
		"10.78.0.2", "10.78.0.2:7296", ":7296", "bo:7296", "bo.local", "BO.example.org.", "bücher.example", "localhost", "LocalHost:1",
		"fd00::2", "[fd00::2]", "[fd00::2]:7296", "fe80::2%lan0", "[fe80::2%lan0]:7296", "fe80::2%lan0:7296",
	} {
		target, err := Match(" "+peer+"\n", []Sighting{sighted(9, "x", peer), sighted(8, peer, "eve")})
		if err != nil || target.Key != nil || target.Addrs[0] != peer {
			t.Errorf("%q gave %v, %v", peer, target, err)
		}
	}
	for _, peer := range []string{"10.78.0.2:chess", "[fd00::2]:70000", "bo.local:"} {
		_, err := Match(peer, []Sighting{sighted(9, "x", peer)})
		mentions(t, err, "is not a number")
	}
}

func TestMatchNames(t *testing.T) {
	bo, hall := sighted(2, "b", "bo"), sighted(9, "h", "hall")
	hall.Arbiter = true
	present := []Sighting{
		sighted(1, "bo", bo.Handle()), bo, sighted(3, "c", "Bo"), sighted(4, "d", "Zoe\u0308"), sighted(5, "10.0.0.1:1", "Dr. Who"), sighted(6, "f", "re:play"), hall,
	}
	for peer, want := range map[string]byte{
		"bo": 2, "Bo": 3, bo.Handle(): 2, "zoë": 4, "ZOE\u0308": 4, "dr. who": 5, present[4].Handle(): 5, "re:play": 6,
	} {
		if target, err := Match(peer, present); err != nil || *target.Key != testKey(want).Public() {
			t.Errorf("%q gave %v, %v", peer, target, err)
		}
	}
	_, err := Match("BO", present)
	mentions(t, err, "several devices")
	for _, peer := range []string{"hall", "d", "zoe"} {
		if _, err := Match(peer, present); !errors.Is(err, ErrNotFound) {
			t.Errorf("%q gave %v", peer, err)
		}
	}
}

func TestADeviceIsDialedAtEachOfItsFreePrograms(t *testing.T) {
	killed, busy, restarted := sighted(2, "a", "bo"), sighted(2, "b", "bo"), sighted(2, "c", "bo")
	busy.Playing, busy.Addrs, restarted.Addrs = true, []string{"10.0.0.2:1"}, []string{"10.0.0.2:2"}
	if target, _ := Match("bo", []Sighting{killed, busy, restarted}); fmt.Sprint(target.Addrs) != "[10.0.0.2:7296 10.0.0.2:2]" {
		t.Errorf("got %v", target)
	}
}

func TestZones(t *testing.T) {
	for text, want := range map[string]string{
		"[fe80::2%lan0]:7300": "[fe80::2%lan0]:7300", "fe80::2%lan0:7300": "[fe80::2%lan0]:7300",
		"fe80::2%lan0": "[fe80::2%lan0]:7296", "[fe80::2%Wi-Fi 2]": "[fe80::2%Wi-Fi 2]:7296",
	} {
		if got, err := WithPort(text); got != want || err != nil {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}
