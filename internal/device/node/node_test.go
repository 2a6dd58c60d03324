package node_test

import (
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

func terms(minutes clocks.Millis, mode protocol.Mode) protocol.Terms {
	return sim.Terms(protocol.TimeControl{Initial: minutes * 60 * clocks.Second}, mode, protocol.ColorWhite)
}

func opponentOf(t *testing.T, w *sim.World, h *sim.Host) string {
	t.Helper()
	if !w.RunUntil(15*time.Second, func() bool { return h.Table() != nil }) {
		t.Fatalf("%s got no game: %v", h.Name, h.Snapshot.Notices)
	}
	return h.Table().Name(h.Table().Side.Other())
}

func TestAPeerIsFoundAsItWasMeant(t *testing.T) {
	for typed, want := range map[string]string{"10.0.0.2:7296": "bo", "ZOE\u0308": "Zoë", "BO": "bo"} {
		w := sim.NewWorld(1)
		ada, bo, impostor, zoe := w.AddHost("ada"), w.AddHost("bo"), w.AddHost("10.0.0.2:7296"), w.AddHost("Zoë")
		bo.Addrs, impostor.Addrs = []string{"10.0.0.2:7296"}, []string{"10.0.0.3:7296"}
		for _, h := range []*sim.Host{ada, impostor, zoe} {
			h.Start()
		}
		w.Run(time.Second)
		ada.Ask(view.ChallengePeer{Peer: typed, Terms: terms(5, protocol.Offline)})
		w.After(time.Second, bo.Start)
		if got := opponentOf(t, w, ada); got != want {
			t.Errorf("%q reached %q", typed, got)
		}
	}
}

// lateArbiter hears of its arbiter only when the test says so.
type lateArbiter struct {
	*node.Node
	up *bool
}

func (a lateArbiter) Step(event node.Event) error {
	if _, isNews := event.(node.ArbiterConnected); isNews && !*a.up {
		event = node.Tick{}
	}
	return a.Node.Step(event)
}

func TestAnOnlineChallengeWaitsTenSecondsForTheArbiter(t *testing.T) {
	for late := range 2 {
		w, up := sim.NewWorld(1), false
		w.AddArbiter()
		hosts := []*sim.Host{w.AddHost("ada"), w.AddHost("bo")}
		h := hosts[late]
		h.Launch = func() sim.Actor { return lateArbiter{node.New(h.NodeConfig(), h.Disk, h), &up} }
		hosts[0].Start()
		hosts[1].Start()
		hosts[0].Ask(view.ChallengePeer{Peer: "bo", Terms: terms(5, protocol.Online)})
		w.Run(9 * time.Second)
		up = true
		h.Post(node.ArbiterConnected{Up: true})
		opponentOf(t, w, hosts[0])
	}
}

func TestCrossedChallengesAreEachShownToTheOther(t *testing.T) {
	for _, answers := range [][2]string{{"/accept", ""}, {"", "/accept"}, {"/accept", "/accept"}, {"/decline", "/accept"}} {
		w := sim.NewWorld(1)
		hosts := []*sim.Host{w.AddHost("ada"), w.AddHost("bo")}
		for _, h := range hosts {
			cfg := h.NodeConfig()
			cfg.AutoAccept = false
			h.Launch = func() sim.Actor { return node.New(cfg, h.Disk, h) }
			h.Start()
		}
		hosts[0].Ask(view.ChallengePeer{Peer: "bo", Terms: terms(5, protocol.Offline)})
		hosts[1].Ask(view.ChallengePeer{Peer: "ada", Terms: terms(3, protocol.Offline)})
		w.Run(3 * time.Second)
		for i, h := range hosts {
			if c := h.Snapshot.Question(); c == nil || !c.Crossed || c.Peer.Name != hosts[1-i].Name {
				t.Fatalf("%s is asked %+v", h.Name, c)
			}
		}
		for i, h := range hosts {
			if h.Ask(view.Line{Text: answers[i]}); answers[i] == "/decline" {
				w.Run(time.Second)
			}
		}
		for _, h := range hosts {
			opponentOf(t, w, h)
			for _, notice := range h.Snapshot.Notices {
				if notice.Kind == view.NoticeFailed { // it would end a run without a screen
					t.Errorf("%v: %s", answers, notice.Text)
				}
			}
		}
		if hosts[0].Table().Genesis.ID != hosts[1].Table().Genesis.ID {
			t.Errorf("%v began two games", answers)
		}
	}
}

func TestALobbyChangeCostsAGameNothing(t *testing.T) {
	w := sim.NewWorld(1)
	ada, bo := w.AddHost("ada"), w.AddHost("bo")
	ada.Start()
	bo.Start()
	ada.Ask(view.ChallengePeer{Peer: "bo", Terms: terms(5, protocol.Offline)})
	opponentOf(t, w, ada)
	var lobby []net.Sighting
	for i := range 1000 {
		lobby = append(lobby, net.Sighting{Presence: net.Presence{Name: strings.Repeat("m", 1+i%30)}, Addrs: []string{"arbiter:"}})
	}
	ada.Post(node.Sighted{Source: node.ArbiterLobby, Sightings: lobby})
	ada.Ask(view.Line{Text: "e4"})
	ada.Ask(view.Line{Text: "/resign"})
	if w.Run(time.Second); len(ada.Snapshot.Peers) > 1 {
		t.Error("the peers were listed during the game")
	}
	ada.Ask(view.CloseTable{})
	if w.Run(time.Second); len(ada.Snapshot.Peers) < len(lobby) {
		t.Errorf("the lobby shows %d peers", len(ada.Snapshot.Peers))
	}
}
