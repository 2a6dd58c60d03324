package netns

import (
	"errors"
	"fmt"
)

// SetAddr replaces the host's address with another in 10.77.0.0/24, as a new DHCP lease would.
func (h *Host) SetAddr(addr string) error {
	old := h.Addr
	h.Addr = addr
	return h.ip("addr del "+old+"/24 dev "+Interface, "addr add "+addr+"/24 dev "+Interface)
}

// Down takes the host's interface down, so that sending fails.
func (h *Host) Down() error { return h.ip("link set " + Interface + " down") }

// Up undoes Down.
func (h *Host) Up() error { return h.ip("link set "+Interface+" up", "link show "+Interface) }

// Blackout silently drops everything to and from the host, until Heal.
func (h *Host) Blackout() error {
	return h.drop("in iifname "+Interface, "out oifname "+Interface)
}

// Lose drops that share of the packets that reach the host, from
// the LAN or from itself, until Heal. For loss each way, call it on both hosts.
func (h *Host) Lose(percent int) error {
	if percent == 0 {
		return nil
	}
	return h.drop(fmt.Sprintf("in numgen random mod 100 < %d", percent))
}

// Block drops everything between two hosts, multicast too, until both are healed. Both still reach the others.
func (h *Host) Block(other *Host) error {
	return errors.Join(h.drop("in ip saddr "+other.Addr), other.drop("in ip saddr "+h.Addr))
}

// BlockMulticast drops the multicast that reaches the host, even its own, until Heal.
func (h *Host) BlockMulticast() error {
	return h.drop("in ip daddr 224.0.0.0/4", "in ip6 daddr ff02::fb")
}

// AdmitOnly drops the UDP that reaches the host from the LAN on any but two ports, until Heal.
func (h *Host) AdmitOnly(port, other int) error {
	return h.drop(fmt.Sprintf("in iifname %s udp dport != { %d, %d }", Interface, port, other))
}

// Heal ends every Blackout, Lose, AdmitOnly, Block and BlockMulticast on this host.
func (h *Host) Heal() error { return h.script([]string{"flush ruleset"}, "nft", "-f", "-") }

// drop takes rules as a chain, "in" or "out", and a match.
func (h *Host) drop(rules ...string) error {
	lines := []string{
		"add table inet faults",
		"add chain inet faults in { type filter hook input priority 0; }",
		"add chain inet faults out { type filter hook output priority 0; }",
	}
	for _, rule := range rules {
		lines = append(lines, "add rule inet faults "+rule+" drop")
	}
	return h.script(lines, "nft", "-f", "-")
}
