package session_test

import (
	"errors"
	"testing"
	"testing/synctest"

	"pawnterm/internal/device/bot"
	"pawnterm/internal/device/session"
	"pawnterm/internal/engine"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func withBot(cfg session.Config) session.Config {
	cfg.Opponent = &bot.Bot{Engine: engine.Builtin(1), MoveTime: 1}
	return cfg
}

func TestAChallengeReachesASoloGame(t *testing.T) {
	ada := start(t, withBot(configOf("ada")), session.Goal{Command: view.ChallengeBot{Terms: longGame()}})
	ada.await("the solo game", atPly(0))
	ada.do(view.Line{Text: "e4"})
	solo := ada.await("the reply", atPly(2)).Table
	challenged := func(s *view.Snapshot) bool { return len(s.Incoming) == 1 }

	bo := start(t, configOf("bo"), session.Goal{Command: view.ChallengePeer{Peer: ada.addr(), Terms: longGame()}})
	ada.await("the challenge", challenged)
	ada.do(view.Line{Text: "/decline"})
	if err := <-ada.Submit(view.ChallengeBot{Terms: longGame()}); err == nil {
		t.Error("a second solo game began")
	}
	ada.do(view.Line{Text: "a3"})
	if !ada.await("the solo game going on", atPly(4)).Table.Solo {
		t.Error("the game is not marked as solo")
	}

	bo.await("the refusal", func(s *view.Snapshot) bool { return s.Outgoing == nil })
	bo.do(view.ChallengePeer{Peer: ada.addr(), Terms: longGame()})
	ada.await("the second challenge", challenged)
	ada.do(view.Line{Text: "/accept"})
	bo.await("the game", atPly(0))
	bo.do(view.Line{Text: "d4"})
	s := ada.await("bo's move, and the solo game's end", func(s *view.Snapshot) bool { return atPly(1)(s) && s.Finished == 1 })
	if s.Table.Solo || s.Table.Genesis.ID == solo.Genesis.ID || s.Table.Score != (view.Score{}) {
		t.Errorf("the table is %+v", s.Table)
	}
}

func TestASoloGameIsResumedByTheNextSession(t *testing.T) {
	cfg := withBot(configOf("ada"))
	cfg.LAN = nil
	first := start(t, cfg, session.Goal{Command: view.ChallengeBot{Terms: longGame()}})
	first.await("the game", atPly(0))
	first.do(view.Line{Text: "e4"})
	first.await("the reply", atPly(2))
	first.Close()

	second := start(t, cfg, session.Goal{Resume: &session.Resume{SoloOnly: true}})
	second.await("the game", atPly(2))
	second.do(view.Line{Text: "a3"})
	second.await("the reply", atPly(4))
}

func TestTheScoreOutlastsTheSession(t *testing.T) {
	games, err := store.Open(t.TempDir())
	must(t, err)
	defer games.Close()
	cfg := withBot(configOf("ada"))
	cfg.LAN, cfg.Store = nil, games
	for lost := range 2 {
		ada := start(t, cfg, session.Goal{Command: view.ChallengeBot{Terms: longGame()}})
		ada.await("the score so far", func(s *view.Snapshot) bool { return atPly(0)(s) && s.Table.Score == view.Score{Losses: lost} })
		ada.do(view.Line{Text: "e4"})
		ada.await("the reply", atPly(2))
		ada.do(view.Line{Text: "/resign"})
		ada.await("the new score", func(s *view.Snapshot) bool { return s.Table.Score == view.Score{Losses: lost + 1} })
		ada.Close()
	}
}

func TestASessionWithoutLinksDialsNothingAndLeavesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := configOf("ada")
		cfg.LAN = nil
		s, err := session.Open(t.Context(), cfg)
		must(t, err)
		defer s.Close()
		if err := s.Start(session.Goal{Resume: &session.Resume{}}); !errors.Is(err, session.ErrNothingToResume) {
			t.Errorf("got %v", err)
		}
		must(t, <-s.Submit(view.ChallengePeer{Peer: "127.0.0.1:1", Terms: longGame()}))
		if synctest.Wait(); s.Snapshot().Outgoing.Stage != view.Searching {
			t.Errorf("got %+v", s.Snapshot().Outgoing)
		}
	})
}

func TestANewNameIsTheOneThatOpponentsSee(t *testing.T) {
	ada, bo := start(t, configOf("ada"), session.Goal{}), start(t, configOf("bo"), session.Goal{})
	if err := <-ada.Submit(view.SetName{Name: "\x1b[2J"}); err == nil {
		t.Error("an escape code became a name")
	}
	ada.do(view.SetName{Name: " Zoë "})
	ada.do(view.SetPublic{On: true})
	ada.do(view.ChallengePeer{Peer: bo.addr(), Terms: longGame()})
	bo.await("the challenge", func(s *view.Snapshot) bool { return len(s.Incoming) == 1 })
	bo.do(view.Line{Text: "/accept"})
	if name := bo.await("the game", atPly(0)).Table.Name(protocol.White); name != "Zoë" || !ada.Snapshot().Public {
		t.Errorf("bo plays %q", name)
	}
	if err := <-ada.Submit(view.SetName{Name: "cy"}); err == nil {
		t.Error("the name changed during a game")
	}
}
