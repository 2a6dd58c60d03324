package demo

import (
	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
)

// The marks at which a slide's drill stops.

func atStart(*show) bool { return true }
func atEnd(*show) bool   { return false }

func atPly(ply int) func(*show) bool {
	return func(s *show) bool { return s.honest().shown != nil && s.honest().shown.State.Position.Ply() >= ply }
}

func atLine(line int) func(*show) bool { return func(s *show) bool { return s.told >= line } }

func atRecords(side protocol.Side, count int) func(*show) bool {
	return func(s *show) bool { return s.honest().shown != nil && len(s.honest().shown.Chains[side]) >= count }
}

func atExhibit(s *show) bool { return s.run.Exhibit() != drill.Exhibit{} }

// slides is the talk. Every board, record and verdict in it comes from a drill as it runs.
func slides() []slide {
	const (
		fair, forged, fork, twoFaced = "fair-game", "forged-record", "second-thoughts", "two-faced-move"
		early, outage                = "early-date", "faked-outage"
		online, offline              = "walk-away-online", "walk-away-offline"
	)
	return []slide{
		{title: "Pawnshake", text: "Two people play timed chess on their own devices, with no server between them. What stops either from cheating?",
			picture: poster("Pawnshake", "Chess with nobody to trust", "A protocol by PawnTown, shown with pawnterm")},
		{title: "The problem", text: "A server keeps the board and the clock for you. Without one, your opponent's device says what it played, and when.",
			picture: poster("Your word", "It can lie about the moves.", "It can lie about the time.", "It can walk away.")},
		{title: "The idea", text: "Everything that a player does is signed with a key that never leaves the device. Anyone can replay those signatures later.",
			picture: poster("Sign it all", "Sign each action.", "Chain the signatures.", "Check each other's clock.")},

		{title: "A fair game", text: "Two devices. ada's runs the same code as pawnterm play. The link and the clocks are simulated.", drill: fair, mark: atStart},
		{title: "One move", text: "ada moves, and both boards show it. Let us look at what crossed the link.", drill: fair, mark: atPly(1)},
		{title: "One move, signed", text: "The whole move is about 70 bytes. One byte says which move it is, and 64 are the signature.", drill: fair, mark: atPly(1), picture: drawRecord,
			term: definition{"record", "one signed action, with its number and the time on its signer's clock."}},
		{title: "The answer", text: "bo's device checks the signature and answers at once. That answer is when bo's turn starts.", drill: fair, mark: atRecords(protocol.Black, 1), picture: drawChains(false),
			term: definition{"ACK", "a record that says only: I have your record, as of this time."}},
		{title: "Chained", text: "Each record holds the hash of its signer's last one. So the newest signature vouches for all before it.", drill: fair, mark: atRecords(protocol.White, 3), picture: drawChains(false),
			term: definition{"chain", "one player's records, numbered from 1. None can be changed or left out."}},
		{title: "Tied together", text: "Each record also names the opponent's newest. Nobody can deny later what they knew when they signed.", drill: fair, mark: atRecords(protocol.Black, 4), picture: drawChains(true),
			term: definition{"seen", "the number of the opponent's newest record that the signer had."}},
		{title: "One judge", text: "Both devices run one function over the same records, and get the same board, clocks and result. So can you, years later.", drill: fair, mark: atPly(8)},

		{title: "Lying about moves", text: "From now on ada plays mallory, whose device will do anything that it can.",
			picture: poster("The moves", "1. Forge a record.", "2. Replace a move.", "3. Tell two stories.")},
		{title: "1. Forge a record", text: "The simplest cheat: write a resignation in ada's name.", drill: forged, mark: atLine(1)},
		{title: "1. Forge a record", text: "mallory has only its own key to sign with, and the game's first message names ada's.", drill: forged, mark: atExhibit},
		{title: "1. Forge a record", text: "Nobody admits the record. So a cheat must lie with its own signature.", drill: forged, mark: atEnd},

		{title: "2. Replace a move", text: "mallory plays the bishop, and regrets it.", drill: fork, mark: atPly(5)},
		{title: "2. Replace a move", text: "It sends a knight move under the same number. Both signatures are real, and ada holds both.", drill: fork, mark: atExhibit,
			term: definition{"fork", "two different records with one number, signed by one player."}},
		{title: "2. Replace a move", text: "An honest device never signs a number twice. This is the one thing that the protocol punishes.", drill: fork, mark: atEnd},

		{title: "3. Tell two stories", text: "Then never show one person both. mallory will send one move to ada, and another to the server.", drill: twoFaced, mark: atLine(1),
			term: definition{"arbiter", "an optional server. It witnesses records, and never stands in front of a move."}},
		{title: "3. Tell two stories", text: "But ada passes on what she receives, so the two moves meet at the arbiter.", drill: twoFaced, mark: atExhibit},
		{title: "3. Tell two stories", text: "The same fork, whenever the two meet. The board is safe. That leaves the clock.", drill: twoFaced, mark: atEnd},

		{title: "Lying about time", text: "Each player dates its own records. Time on the way is charged to nobody, so a cheat wants its thinking to look like delay.",
			picture: poster("The clock", "4. Date a move early.", "5. Fake an outage.")},
		{title: "What delay is normal", text: "Each record and its ACK give one measurement of the link. The fastest one shows what the link can do.", drill: early, mark: atPly(4), picture: drawDelay(1),
			term: definition{"floors", "the fastest that records have travelled lately, one for each direction."}},
		{title: "What delay is free", text: "Links jitter, so a little more than the floor costs nothing. A lie that small will pass.", drill: early, mark: atPly(4), picture: drawDelay(2),
			term: definition{"J", "the allowance for jitter: twice the round trip, and at least 30 ms."}},
		{title: "What delay is borne", text: "Anything beyond that comes out of one small budget for the whole game.", drill: early, mark: atPly(4), picture: drawDelay(3),
			term: definition{"budget", "the outage that a game forgives: 2 to 20 s, by its speed."}},
		{title: "4. Date a move early", text: "mallory thinks for a second and a half, and will date the move as if it had answered at once.", drill: early, mark: atLine(1),
			term: definition{"ping", "a message with the sender's time, four times a second. It can't overtake a record."}},
		{title: "4. Date a move early", text: "Its own pings give it away. They bear later times than the move, and they arrived first.", drill: early, mark: atExhibit},
		{title: "4. Date a move early", text: "ada's device has proof, and ends the game. Pings are not signed, so nobody is given the win.", drill: early, mark: atEnd},

		{title: "5. Fake an outage", text: "Then send no pings. mallory plays dead while it thinks, as if the link were down.", drill: outage, mark: atPly(4)},
		{title: "5. Fake an outage", text: "It works, once. The time comes out of the budget.", drill: outage, mark: atLine(1), picture: drawDelay(3)},
		{title: "5. Fake an outage", text: "Bad Wi-Fi looks the same, so ada's device keeps count. When too much has gone unpaid, it asks her.", drill: outage, mark: atQuestion, picture: drawDelay(4),
			term: definition{"lag account", "all the waiting that ran on neither clock, less a little for each move."}},
		{title: "5. Fake an outage", text: "ada declines. mallory has bought a few seconds, and no win.", drill: outage, mark: atEnd},

		{title: "Walking away", text: "The last resort of a player who is losing needs no cryptography at all.", picture: poster("The door", "6. Switch the device off.")},
		{title: "6. Walk away", text: "mallory is a queen down, and switches off. In this game the arbiter keeps the clock.", drill: online, mark: atLine(2)},
		{title: "6. Walk away", text: "The arbiter saw it go, waits, and rules.", drill: online, mark: atEnd},
		{title: "The honest limit", text: "The same again, with no arbiter watching.", drill: offline, mark: atLine(2)},
		{title: "The honest limit", text: "Nobody can tell this from a flat battery. The game is saved and counted against the account, but it has no result.", drill: offline, mark: atEnd},
		{title: "The honest limit", text: "A game that must have a winner needs an arbiter to keep its clock.",
			picture: poster("The limit", "A loser can deny you a result.", "It can never take the win.", "Signatures don't show engine help.")},

		{title: "Your turn", text: "Name a second move, or the size of a lie, and we will try it.", picture: poster("Your cheat", "Which second move?", "How large a lie?")},
		{title: "Thank you", text: "Pawnshake is PawnTown's protocol. pawnterm plays it in a terminal, and runs all these attacks as tests.",
			picture: poster("Try it", "pawnterm", "pawnterm demo", "pawnterm drill run --all")},
	}
}

func atQuestion(s *show) bool { return s.honest().shown != nil && s.honest().shown.AsksToResume() }
