package ui

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func TestEachRowOfTheLobbyDoesItsJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 80, 24)
		r.fillLobby()
		r.keys("<enter><down><right>c<enter><down><enter>")
		terms := termsOf(Choice{Time: protocol.TimeControl{Initial: 600 * clocks.Second}, Color: protocol.ColorWhite})
		r.submitted(view.ResumeGame{Side: protocol.Black}, view.ChallengePeer{Peer: "1", Terms: terms}, view.Watch{Peer: "2"})
		r.clickOn("NEW KEY")
		r.keys("10.0.0.2:99<enter>wcy<enter>")
		r.submitted(view.ChallengePeer{Peer: "3", Terms: terms}, view.ChallengePeer{Peer: "10.0.0.2:99", Terms: terms}, view.Watch{Peer: "cy"})
		r.keys("s")
		r.submitted(view.ChallengeBot{Terms: terms})
		r.keys("q")
		r.submitted(view.Quit{})
	})
}

func TestTheSelectionStaysOnItsPeer(t *testing.T) {
	r := newRig(t, 80, 24)
	r.fillLobby()
	r.keys("<down>")
	var crowd []view.Peer
	for i := range 100 {
		crowd = append(crowd, view.Peer{Identity: view.Identity{Name: fmt.Sprint("abe", i)}, ID: fmt.Sprint("a", i)})
	}
	r.state.Peers = append(crowd, r.state.Peers...)
	r.publish()
	r.shows("▸ bo", "102 of 105")
	r.keys("<enter>")
	r.submitted(view.ChallengePeer{Peer: "1", Terms: termsOf(Choice{Time: blitz})})
}

func TestTermsAreTypedOrClicked(t *testing.T) {
	r := newRig(t, 80, 24)
	r.state.Joined = true
	r.publish()
	r.keys("tsoon<enter>")
	r.shows("is not a time control", "› soon")
	r.keys("<^u>30s+1<enter>")
	r.shows("30s+1")
	r.clickOn("black")
	r.clickOn("online")
	r.keys("r")
	r.do(tea.PasteMsg{Content: " host:1\n"})
	r.keys("<enter>")
	want := Choice{Time: protocol.TimeControl{Initial: 30_000, Increment: 1000}, Color: protocol.ColorBlack, Mode: protocol.Online, Rated: true}
	r.submitted(view.ChallengePeer{Peer: "host:1", Terms: termsOf(want)})
}

func TestAChallengeWithAWarningTakesAnExplicitYes(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["challenge"](r)
	r.shows("NEW KEY", identity("bo").Key.Fingerprint(), "3 ms", "j_min_ms is 80, not 30", "You play     black")
	r.keys("<enter> ")
	r.submitted()
	r.keys("yn")
	r.submitted(view.AcceptChallenge{ID: 1}, view.DeclineChallenge{ID: 1})
}

func TestNoRuleThatDiffersIsLeftOutInSilence(t *testing.T) {
	r := newRig(t, 80, 24)
	terms := protocol.Terms{Time: blitz, Profile: protocol.Profile{Name: "odd", LinkSettle: 99}}
	r.state.Incoming = []view.Challenge{{Peer: identity("bo"), Terms: terms, Differences: terms.Differences(), Stage: view.Waiting}}
	r.publish()
	for _, difference := range terms.Differences() {
		r.shows(strings.Fields(difference)...)
	}
	r.hides("There is more")
	r.resize(80, 14)
	r.shows("There is more", "y accept")
}

func TestTypingCannotAnswerAChallenge(t *testing.T) {
	r := newRig(t, 80, 24)
	r.keys("ato")
	r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("bo"), Stage: view.Waiting}}
	r.publish()
	r.keys("ny")
	r.submitted()
	r.keys("<esc>")
	r.shows("bo challenges you.")
}

func TestOurChallengeIsConfirmedOrWithdrawn(t *testing.T) {
	r := newRig(t, 80, 24)
	r.state.Outgoing = &view.Challenge{ID: 4, Peer: identity("bo"), Stage: view.Confirming, Trust: view.TrustChanged}
	r.publish()
	r.keys("<enter>y")
	r.state.Outgoing = &view.Challenge{ID: 4, Peer: identity("bo"), Stage: view.Waiting}
	r.publish()
	r.keys("y<esc>")
	r.submitted(view.AcceptChallenge{ID: 4}, view.DeclineChallenge{ID: 4})
	r.state.Outgoing, r.state.Notices = nil, []view.Notice{{Number: 1, Kind: view.NoticeFailed, Text: "bo declined."}}
	r.publish()
	r.shows("bo declined.")
}

func TestALargeCollectionIsPaged(t *testing.T) {
	r := newRig(t, 80, 24)
	filler := gametest.New(gametest.Config{})
	for range 10_000 {
		r.stored = append(r.stored, filler)
	}
	r.stored = append(r.stored, gametest.Played(gametest.Config{White: "oldest"}, "e4"))
	r.keys("g")
	r.keys("<end>")
	r.shows("10001 of 10001", "oldest")
	if len(r.games.page.Games) > pageSize {
		t.Errorf("%d games are held", len(r.games.page.Games))
	}
	r.keys("<enter>")
	r.shows("oldest wins: bo resigned.", "Verified")
	r.keys("<esc><home>")
	r.shows("1 of 10001")
}

func TestTheLobbyShowsTwelveOpponentsWithRatingAndScore(t *testing.T) {
	r := newRig(t, 80, 24)
	r.fillHall()
	r.shows("ada 1612", "bo ", "Zoë", "1387  6½-1½", "1498?")
}

func TestTypingFindsAnOpponent(t *testing.T) {
	for script, want := range map[string]string{"/ELI": "Eli", "/zoe\u0308": "Zoë", "zoe": "Zoë", "/o<down><down><down>": "ivo", "hana": "hana", "/s": "kasimir"} {
		r := newRig(t, 80, 24)
		r.fillHall()
		r.keys(script)
		r.hides("dee")
		r.keys("<enter>")
		r.submitted(view.ChallengePeer{Peer: want, Terms: termsOf(Choice{Time: blitz, Mode: protocol.Online})})
	}
	r := newRig(t, 80, 24)
	r.keys("/nobody<enter><down>")
	r.shows("Nobody has that")
	r.submitted()
}

func TestANameThatBeginsWithAKeyIsSearchedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 80, 24)
		names := []string{"sam", "Quinn", "paul", "ann", "will", "gus", "nia", "tom", "carl", "mia", "rita", "lloyd"}
		for _, name := range names {
			r.state.Peers = append(r.state.Peers, view.Peer{Identity: view.Identity{Name: name}, ID: name})
		}
		r.state.Joined = true
		r.publish()
		terms := termsOf(Choice{Time: blitz})
		for _, name := range names {
			r.keys(name + "<enter>")
			r.submitted(view.ChallengePeer{Peer: name, Terms: terms})
		}
		for _, absent := range []string{"sue", "quentin", "pia"} {
			r.keys(absent)
			r.shows("Nobody has that")
			r.keys("<esc>")
			r.submitted()
		}
		r.keys("s")
		r.submitted(view.ChallengeBot{Terms: terms})

		// A challenge that comes between two letters is answered by neither.
		r.send(keys("n")...)
		r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("bo"), Stage: view.Waiting}}
		r.publish()
		r.keys("ia")
		r.shows("› nia")
		r.submitted()
	})
}

func TestOnlineIsProposedOnlyBetweenMembersOfAnArbiterThatAnswers(t *testing.T) {
	r := newRig(t, 80, 24)
	r.fillHall()
	proposes := func(script, peer string, mode protocol.Mode) {
		t.Helper()
		r.keys(script + "<enter>")
		r.submitted(view.ChallengePeer{Peer: peer, Terms: termsOf(Choice{Time: blitz, Mode: mode})})
	}
	r.shows("the arbiter keeps the clocks")
	proposes("", "bo", protocol.Online)
	proposes("<down>", "cy", protocol.Offline)
	r.state.ArbiterUp = false
	r.publish()
	proposes("<up>", "bo", protocol.Offline)
	r.state.ArbiterUp = true
	r.publish()
	proposes("m", "bo", protocol.Offline)
}

func TestNameAndPublicAreSetInTheLobby(t *testing.T) {
	r := newRig(t, 80, 24)
	r.keys("pn" + strings.Repeat("x", 200) + "<enter>")
	r.shows("the limit is")
	r.keys("<^u>Zoë 👩\u200d💻<enter>")
	r.submitted(view.SetPublic{On: true}, view.SetName{Name: "Zoë 👩\u200d💻"})
}

func TestCrossedChallengesShowTheOtherPlayers(t *testing.T) {
	r := newRig(t, 80, 24)
	r.state.Outgoing = &view.Challenge{ID: 1, Peer: identity("bo"), Stage: view.Waiting}
	r.state.Incoming = []view.Challenge{{ID: 2, Peer: identity("bo"), Terms: termsOf(Choice{Time: blitz}), Stage: view.Waiting, Crossed: true}}
	r.publish()
	r.shows("at the same time", "5+3")
	r.keys("<enter>y")
	r.submitted(view.AcceptChallenge{ID: 2})
}

func TestAChallengeReachesASoloGameAndNoMoveAnswersIt(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["solo-challenged"](r)
	r.shows("cy challenges you")
	r.keys("nxb5<enter><enter>")
	r.keys("<^y>")
	r.submitted(view.Line{Text: "nxb5"}, view.AcceptChallenge{ID: 1})
	r.state.Incoming = []view.Challenge{{ID: 2, Peer: identity("bo"), Stage: view.Waiting, Trust: view.TrustChanged}}
	r.publish()
	r.keys("<^y>")
	r.shows("NEW KEY")
	r.submitted()
	r.keys("y")
	r.submitted(view.AcceptChallenge{ID: 2})
}

func TestSlashFiltersTheGames(t *testing.T) {
	r := newRig(t, 80, 24)
	screens["games"](r)
	r.keys("<end>/李")
	r.shows("1 of 1", "李明")
	r.keys("q")
	r.shows("No game matches")
	r.keys("<esc>")
	r.shows("1 of 3")
}

func TestTheComputersLevelIsChosenInTheLobby(t *testing.T) {
	r := newRig(t, 80, 24)
	r.keys("ll<enter>")
	r.shows("level 6")
	r.clickOn(" 7  8")
	r.keys("s")
	r.submitted(view.ChallengeBot{Terms: termsOf(Choice{Time: blitz}), Level: 6}, view.ChallengeBot{Terms: termsOf(Choice{Time: blitz}), Level: 7})
}

func TestNamesGetTheRoomThatScoresLeave(t *testing.T) {
	r := newRig(t, 80, 24)
	r.state.Joined = true
	for _, name := range []string{"Christopher Alexander", "Christopher Anderson", "guest~Maximiliane"} {
		r.state.Peers = append(r.state.Peers, view.Peer{Identity: identity(name), ID: name})
	}
	r.publish()
	r.shows("guest~Maximiliane")
	r.state.Peers[0].Score = view.Score{Wins: 2, Losses: 1}
	r.publish()
	r.shows("Christopher Al", "Christopher An", "2-1")
	r.state.Peers[0].Score = view.Score{Wins: 120, Draws: 1, Losses: 100}
	r.publish()
	r.shows(view.Points(120, 1) + "-" + view.Points(100, 1))
}
