package ui

import (
	"testing"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func TestFaultsGoToTheLobbysFooterAndThenToThePanel(t *testing.T) {
	r := newRig(t, 80, 24)
	r.state.WebSocket = "ws://192.168.100.200:65535"
	r.state.Faults = []view.Fault{{Number: 1, Peer: "eve", Mistake: view.TooMany("requests")}}
	r.publish()
	r.shows("Apps connect to ws://192.168.100.200:65535", "████ ▄▄▄▄▄ █", "Closed the link to eve: too many requests.")

	r.sit(protocol.White, gametest.Config{})
	r.state.Faults = append(r.state.Faults, view.Fault{Number: 2, Peer: "bo", Opponent: true, Mistake: view.NoPong()})
	r.publish()
	r.shows("tab shows it")
	r.keys("<tab>")
	r.shows("Faults", "A mistake by bo: no PING", "white: ada")
	r.hides("eve")
}
