package node

import (
	"errors"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/keys"
	"pawnterm/net"
)

const (
	// redialEvery is the least time between two dials of one address.
	redialEvery clocks.Millis = 200
	// maxDials is how many addresses of one device are tried at a time, since anyone can announce its key.
	maxDials = 24
)

// dials keeps to one dial at a time for each address.
type dials []*dial

type dial struct {
	addr    string
	ticket  Ticket // 0 once it is answered
	againAt clocks.Millis
}

// start does nothing while addr is being dialed, or has just been, or too many are.
func (ds *dials) start(d *device, addr string, want *keys.Public) {
	*ds = slices.DeleteFunc(*ds, func(old *dial) bool { return old.ticket == 0 && d.now >= old.againAt })
	if len(*ds) < maxDials && find(*ds, func(old *dial) bool { return old.addr == addr }) == nil {
		ticket := Ticket(d.newID())
		*ds = append(*ds, &dial{addr, ticket, d.now + redialEvery})
		d.world.Dial(ticket, addr, want)
	}
}

// answered reports whether e is the outcome of one of these dials.
func (ds *dials) answered(e Dialed) bool {
	ours := find(*ds, func(d *dial) bool { return d.ticket == e.Ticket })
	if ours == nil {
		return false
	}
	ours.ticket = 0
	if _, wrong := errors.AsType[*net.WrongKeyError](e.Err); wrong { // asking again soon would only cost handshakes
		ours.againAt += spareEvery
	}
	return true
}

func isRelayed(addr string) bool {
	_, relayed := api.MemberAt(addr)
	return relayed
}
