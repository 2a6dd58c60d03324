//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/testkit/browser"
	"pawnterm/internal/testkit/ptytest"
)

func TestPhonePlaysOpenSSHToMate(t *testing.T) {
	hall := startGuestHall(t)
	key := guestSSHKey(t)
	bo, ann := hall.ssh(t, "bo", key), hall.phone("ann")
	ann.tap("#colors [value=white]")
	ann.tap(`#times [value="15+10"]`)
	ann.challenge("guest~bo")
	bo.WaitFor("guest~ann challenges you")
	bo.Type("y")
	ann.awaitTurn()
	ann.Want(`$("#them .name").textContent === "guest~bo" && $("#us .name").textContent === "guest~ann"`)
	reply := func(after, move string) {
		t.Helper()
		bo.WaitFor(after)
		bo.Type(move + ptytest.Enter)
	}

	ann.tapSquares("e2", "e4")
	reply("e4", "e5")
	ann.sees("e5")
	ann.Reload()
	ann.sees("e5")
	ann.wifi.outages.Add(1) // the move goes into a dead socket
	ann.drag("f1", "c4")
	ann.sees("Bc4")
	bo.WaitFor("Bc4")

	bo.Hangup()
	bo = hall.ssh(t, "bo", key)
	ann.wifi.outages.Add(1) // as under a locked screen: the socket is dead, and looks open
	reply("Bc4", "Nc6")
	ann.sees("Nc6")
	ann.tapSquares("d1", "h5")
	bo.WaitFor("Qh5")
	ann.wifi.reset()
	reply("Qh5", "Nf6")
	ann.sees("Nf6")
	ann.drag("h5", "f7")

	bo.WaitFor("guest~ann wins by checkmate")
	ann.Await(`text("#card").includes("You won, 1-0") && text("#card").includes("Rematch")`)
	judge := hall.enrol(hallLocal(t), "judge")
	judge.wantReport(ann.save("Report", ".json"), "1-0", "checkmate")
	if pgn := ann.save("PGN", ".pgn"); !bytes.Contains(pgn, []byte(`[White "guest~ann"]`)) || !bytes.Contains(pgn, []byte("Qxf7#")) {
		t.Errorf("the PGN:\n%s", pgn)
	}
}

// reply has a member's program answer the phone's move.
func (p *hallPlayer) reply(move string) {
	p.Helper()
	p.await("move")
	p.say(move)
	p.await("move")
}

func (p *hallPlayer) say(line string) {
	p.Helper()
	_, err := fmt.Fprintln(p.stdin, line)
	p.must(err)
}

func TestPhonePlaysAMember(t *testing.T) {
	hall := startGuestHall(t)
	ann := hall.phone("ann")
	machine := hall.enrol(hallLocal(t), "Ada")
	ada := machine.play("guest~ann", "--color", "black", "--time", "15+10", "--games", "2")
	ann.Await(`text("#question").includes("Ada challenges you") && text("#question").includes("You play white")`)
	ann.look("challenged")
	ann.press("#question", "Accept")
	ann.awaitTurn()
	ann.look("start")

	ann.tapSquares("g1")
	ann.Want(`all("[data-target]").map((dot) => dot.dataset.target).sort().join() === "f3,h3"`)
	ann.tapSquares("g4") // which it can't reach
	ann.Want(`!$("[data-target]") && $("[data-square=g1]")`)
	ann.tapSquares("e2", "e4")
	ada.reply("d5")
	ann.sees("d5")
	ann.tapSquares("e4")
	ann.look("dots")
	ann.tapSquares("d5")
	ann.sees("exd5")

	ann.tapSquares("a2", "a3")
	ann.Await(`all(".premove").length === 2 && text("#aside").includes("premove")`)
	ann.tapSquares("h5")
	ann.Await(`!$(".premove")`)
	ann.drag("d5", "c6")
	ann.Await(`text("#aside").includes("premove")`)
	ann.look("premove")
	ada.reply("c6")
	ann.sees("dxc6")
	ann.wifi.reset()
	ada.reply("Nf6")
	ann.sees("Nf6")
	ann.Touch(ann.centre("c6"), ann.centre("b7"))
	ann.picture("drag")
	ann.Lift()
	ada.reply("e5")
	ann.sees("e5")

	ada.say("/say <img src=x onerror=alert(1)>")
	ann.Await(`text("#aside").includes("<img src=x") && !$("img[src=x]")`)
	ann.tap("#open-chat")
	ann.typeInto("#words", "good luck")
	ann.tap("#say button")
	ann.Await(`text("#lines .mine") === "good luck" && !$("img[src=x]")`)
	ada.await("chat")
	ann.look("chat")
	ann.tap("#close-chat")

	ada.say("/draw")
	ann.Await(`text("#card").includes("Ada offers a draw")`)
	ann.look("draw")
	ann.press("#card", "Decline")
	ann.Await(`$("#card").hidden`)

	ann.press("#tools", "Draw")
	ann.press("#menu", "Draw")
	ann.Await(`text("#aside") === "You offered a draw."`)
	ada.await("offer_declined")
	ada.await("offer")
	ada.say("/decline")
	ann.Await(`text("#notice") === "Ada declined the draw."`)
	ann.tapSquares("h2", "h4")
	ada.await("move")
	ann.press("#tools", "Takeback")
	ann.press("#menu", "Takeback")
	ada.await("offer")
	ada.say("/accept")
	ann.sees("e5")
	ann.Want(`$("[data-square=h2]") && !$("[data-square=h4]")`)

	ann.tapSquares("b7", "a8")
	ann.Want(`all(".choice").length === 4`)
	ann.look("promotion")
	ann.tapSquares("a7") // the knight
	ada.reply("Bc5")
	ann.Await(`text("#moves").includes("bxa8=N") && $("[data-square=a8].white").getAttribute("href") === "#n"`)
	ann.sees("Bc5")
	ann.tap("#back")
	ann.Await(`$("[data-square=f8]") && !$("[data-square=c5]")`)
	ann.tap("#forward")
	ann.Await(`$("[data-square=c5]")`)
	for _, turn := range [][3]string{{"g1", "h3", "Qd4"}, {"f1", "b5", "Ke7"}, {"e1", "h1", "Ng4"}, {"h3", "g5", "Qxf2+"}, {"g1", "h1", "Qxf1+"}, {"d1", "f1", "Nf2+"}, {"h1", "g1", "Nh3+"}, {"g1", "h1", "Rd8"}, {"f1", "g1", "Nf2+"}} {
		ann.tapSquares(turn[0], turn[1])
		ada.reply(turn[2])
		ann.sees(turn[2])
	}
	ann.Want(`text("#moves").includes("O-O")`)
	ann.look("check")
	ann.press("#tools", "Resign")
	ann.look("resign")
	ann.press("#menu", "Resign")
	ada.wantEnd("0-1", "resignation")
	ann.Await(`text("#card").includes("You lost") && text("#card").includes("Ada offers a rematch")`)
	ann.look("rematch")
	machine.wantReport(ann.save("Report", ".json"), "0-1", "resignation")

	ann.press("#card", "Accept")
	ada.await("start")
	ada.say("f3")
	ada.await("move")
	ann.sees("f3")
	ann.tapSquares("e7", "e5")
	ada.reply("g4")
	ann.sees("g4")
	ann.drag("d8", "h4")
	ada.wantEnd("0-1", "checkmate")
	ann.Await(`text("#card").includes("You won") && text("#card").includes("Score: you 1, Ada 1")`)
	ann.look("won")
	machine.wantReport(ann.save("Report", ".json"), "0-1", "checkmate")
	machine.wantVerified("0-1", "checkmate")
}

func TestPhonePlaysTheComputerAndAnEvent(t *testing.T) {
	hall := startGuestHall(t, "--invite", "sesame")
	ann := hall.scan()
	const name = "<b>ann</b>"
	ann.Type(name)
	ann.typeInto("#invite", "sesam")
	ann.tap("#enter")
	ann.Await(`text("#refusal").includes("invite code")`)
	ann.look("welcome")
	ann.typeInto("#invite", "e")
	ann.tap("#enter")
	ann.Await(`$("#me").textContent.startsWith("guest~") && $("#me").textContent.includes("ann") && !$("#me b")`)
	ann.tap("#public")
	ann.Await(`$("#public").ariaChecked === "true"`)
	ann.look("alone")

	ann.tap("#colors [value=black]")
	ann.tap("#bot")
	ann.awaitTurn()
	ann.Await(`all("#moves li").length === 1`)
	ann.tapSquares("g8", "f6")
	ann.Await(`all("#moves li").length === 3 && text("#us .clock") < "5:00" && text("#us .clock") > "4:00"`)
	ann.press("#tools", "Resign")
	ann.press("#menu", "Resign")
	ann.press("#card", "Rematch")
	ann.Await(`!$("#moves li") && $("#us .clock.turn")`)
	ann.press("#tools", "Abort")
	ann.press("#menu", "Abort")
	ann.press("#tools", "Lobby")

	var others []*phoneSocket
	for _, name := range []string{"Björk", "Christopher Wren Jr.", "Dmitri", "سارة"} {
		others = append(others, hall.socket().greet(phoneMessage{"name": name, "invite": "sesame"}))
	}
	ann.Await(`all("#peers .row").length === 4`)
	ann.look("lobby")
	ann.challenge("guest~Dmitri")
	ann.Await(`text("#question").includes("Waiting for guest~Dmitri")`)
	ann.look("waiting")
	ann.press("#question", "Withdraw")

	hall.output("arbiter", "event", "create", "Friday Blitz", "--format", "swiss", "--rounds", "1", "--time", "5+0")
	ann.Await(`text("#event").includes("Friday Blitz")`)
	ann.look("event")
	ann.press("#event", "Enter")
	rival := others[0]
	rival.until("Friday Blitz")
	rival.send(phoneMessage{"do": "enter"})
	rival.until("You are in")
	ann.Await(`text("#event").includes("You are in")`)
	hall.output("arbiter", "event", "start")
	ann.Await(`$("#table").checkVisibility() && $("#them .name").textContent === "guest~Björk"`)
	rival.send(phoneMessage{"do": "resign", "game": rival.game()})
	ann.Await(`text("#card").includes("Your rank: 1 of 2")`)
	ann.look("event-result")
	ann.press("#tools", "Lobby")
	ann.Await(`text("#standings .ours .rank") === "1" && text("#standings .ours b") === "1"`)
	ann.look("standings")

	hall.socket().greet(phoneMessage{"token": ann.token()})
	ann.Await(`text("#refusal").includes("another window")`)
	ann.look("moved")
	ann.tap("#return")
	ann.Await(`$("#lobby").checkVisibility()`)
	games := ann.gamesPage()
	ann.tap("#rename")
	ann.press("#menu", "Start again")
	ann.Await(`$("#arrive")?.checkVisibility()`)
	ann.Go(games)
	ann.Await(`all("li").length === 3`)
	ann.picture("games")
}

func TestPhoneIsAskedAboutLag(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	ann := hall.phone("ann")
	ada := hall.enrol(hallLocal(t), "Ada").play("guest~ann", "--color", "black", "--time", "3+0")
	ann.press("#question", "Accept")
	ann.awaitTurn()
	ann.tapSquares("e2", "e4")
	ada.reply("e5")
	ann.sees("e5")

	hall.must(ada.cmd.Process.Signal(syscall.SIGSTOP))
	ann.tapSquares("g1", "f3")
	outage := time.After(8 * time.Second) // the lag account holds 5 s, and the phone waits 30 s
	ann.Await(`text("#card").includes("does not answer")`)
	ann.picture("silent")
	<-outage
	hall.must(ada.cmd.Process.Signal(syscall.SIGCONT))
	ann.Await(`text("#question").includes("waiting for Ada ran on neither clock")`)
	ann.look("lag")
	ann.press("#question", "Play on")
	ada.await("move")
	ada.say("Nc6")
	ann.sees("Nc6")
	ann.awaitTurn()
}

func TestPhoneIsWarnedThatAnotherGameMayForfeitTheEvents(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	hall.output("arbiter", "event", "create", "Friday", "--format", "swiss", "--rounds", "1")
	ann, bo := hall.phone("ann"), hall.entrant("bo")
	ann.press("#event", "Enter")
	ann.Await(`text("#event").includes("You are in")`)
	ann.challenge("guest~bo")
	ann.Await(`text("#question").includes("you may forfeit")`)
	ann.press("#question", "Withdraw")

	ada := hall.enrol(hallLocal(t), "Ada").play("guest~ann", "--color", "white", "--games", "2")
	ann.Await(`text("#question").includes("Ada challenges you") && text("#question").includes("you may forfeit")`)
	ann.look("event-challenge")
	ann.press("#question", "Accept")
	ada.await("start")
	ada.say("/resign")
	ann.Await(`text("#card").includes("You won") && text("#question").includes("you may forfeit")`)
	ann.press("#question", "Accept")
	ann.awaitTurn()
	hall.output("arbiter", "event", "start")
	ann.Await(`text("#card").includes("You are paired with guest~bo")`)
	ann.look("event-paired")
	ann.press("#tools", "Abort")
	ann.press("#menu", "Abort")
	bo.game()
}

func TestPhonesStayInAnEventOverARestart(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	hall.output("arbiter", "event", "create", "Friday", "--format", "swiss", "--rounds", "1")
	ann, bo, cy := hall.phone("ann"), hall.entrant("bo"), hall.entrant("cy")
	ann.press("#event", "Enter")
	ann.Await(`text("#event").includes("You are in")`)
	cy.send(phoneMessage{"do": "pause"})
	cy.until("You are paused")
	browser.Open(t, hall.process.Page, browser.Phone).Await(`text("#idle").includes("tap Play")`)

	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		hall.restart(signal)
		hall.socket().greet(phoneMessage{"token": bo.heard.Token}).until("You are in")
		hall.socket().greet(phoneMessage{"token": cy.heard.Token}).until("You are paused")
	}
	hall.output("arbiter", "event", "start")
	ann.Await(`$("#table").checkVisibility() && $("#them .name").textContent === "guest~bo"`)
}

func TestPhoneIsNotHeldByAnOpponentWhoNeverReturns(t *testing.T) {
	t.Parallel()
	hall := startGuestHall(t)
	ann, bo := hall.phone("ann"), hall.socket().greet(phoneMessage{"name": "bo"})
	ann.tap("#colors [value=white]")
	ann.challenge("guest~bo")
	bo.accept()
	ann.awaitTurn()
	ann.tapSquares("e2", "e4")
	bo.until("Your move")
	bo.send(phoneMessage{"do": "move", "game": bo.game(), "ply": 1, "move": "e7e5"})
	ann.sees("e5")
	hall.restart(syscall.SIGKILL)
	ann.Await(`text("#card").includes("waits for guest~bo")`)
	ann.look("outage")
	ann.press("#card", "Quit")
	ann.Await(`$("#lobby").checkVisibility() && text("#unfinished").includes("Resume")`)

	hall.output("arbiter", "event", "create", "Friday", "--format", "arena", "--minutes", "5")
	ann.press("#event", "Enter")
	ann.tap("#unfinished .row")
	ann.Await(`text("#card").includes("waits for guest~bo")`)
	cy := hall.entrant("cy")
	hall.output("arbiter", "event", "start")
	cy.send(phoneMessage{"do": "resign", "game": cy.game()})
	hall.output("arbiter", "event", "stop")
	ann.Await(`text("#card").includes("You won")`)

	ann.press("#tools", "Lobby")
	ann.tap("#unfinished .row")
	bo = hall.socket().greet(phoneMessage{"token": bo.heard.Token})
	ann.sees("e5")
	ann.tapSquares("g1", "f3")
	bo.until("King's Knight")
}
