package net

import "pawnterm/keys"

// A Port is a UDP or TCP port number.
type Port = uint16

// A Presence is what a device says of itself on the LAN. Nothing in it is proved until a link opens.
type Presence struct {
	Name    string
	Key     keys.Public
	Port    Port // a player's UDP port, or an arbiter's TCP port
	Playing bool
	Public  bool // the game may be watched
	Arbiter bool
}

// A Sighting is one running program seen on the LAN.
type Sighting struct {
	Instance string // random, and the same for as long as that program runs
	Presence
	Addrs []string // host:port, sorted
}
