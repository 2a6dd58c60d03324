package sim

import (
	"testing"
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func makePublic(hosts ...*Host) {
	for _, h := range hosts {
		cfg := h.NodeConfig()
		cfg.Public = true
		h.Launch = func() Actor { return node.New(cfg, h.Disk, h) }
	}
}

func TestASpectatorOutlivesAReceiptThatTurnsOutFalse(t *testing.T) {
	d := newDuel(t, blitz, protocol.Online, protocol.ColorWhite, func(s *scene) { makePublic(s.ada) })
	// The rogue's own HAVE is private, so it opens a link with another.
	d.bo.OnSend = func(raw []byte) {
		if frame, _ := protocol.ParseFrame(raw); frame.Type() == protocol.TypeHave {
			have := frame.(protocol.HaveFrame)
			have.Public = true
			copy(raw, protocol.EncodeFrame(have))
		}
	}
	d.r.HangUp()
	d.bo.Post(node.Tick{})
	d.pass(time.Second)
	cy := d.AddHost("cy")
	cy.Start()
	cy.Ask(view.Watch{Peer: "ada"})
	d.await("the spectator", 5*time.Second, func() bool { return cy.Table() != nil })

	// ada gets the receipt for one move without the move, and then another under its number.
	other, err := stored(t, d.ada, d.r.Game().Genesis().ID).Sign(d.r.Key, d.r.Draft(1))
	if err != nil {
		t.Fatal(err)
	}
	d.Arbiter.Tamper = func(_ *Host, m *protocol.FromArbiter) { m.Records = [3]protocol.HexList{} }
	d.r.Anchor(protocol.ToArbiter{Records: [2]protocol.HexList{{other.Wire}}})
	d.pass(time.Second)
	d.ada.Net.NoArbiter = true
	d.moves("e4")
	if plies := cy.Table().State.Position.Ply(); plies != 1 {
		t.Errorf("the spectator has %d plies", plies)
	}
}
