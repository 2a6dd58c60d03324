package view

import (
	"strings"
	"unicode"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Command is something that the user asks for. One that fails has no effect.
type Command interface{ isCommand() }

// ChallengePeer offers a game to Peer: a Peer.ID, a name on the LAN, or host[:port]. Over a pipe, Peer is "".
type ChallengePeer struct {
	Peer  string
	Terms protocol.Terms
}

// AcceptChallenge accepts an incoming challenge, or confirms ours to a changed key.
type AcceptChallenge struct{ ID ChallengeID }

// DeclineChallenge declines an incoming challenge, or withdraws ours.
type DeclineChallenge struct{ ID ChallengeID }

// Rematch challenges the opponent again with colours swapped, or accepts their rematch.
type Rematch struct{}

// ResumeGame goes on with an unfinished game. Addr, if given, is where the opponent is now.
type ResumeGame struct {
	Game protocol.GameID
	Side protocol.Side
	Addr string
}

// Watch follows the public game of Peer, named as in ChallengePeer.
type Watch struct{ Peer string }

// CloseTable returns to the lobby from a game that is done or is only watched.
type CloseTable struct{}

// Play makes a move on our turn. On the opponent's it sets the premove.
type Play struct {
	Move        board.Move
	MustCapture bool // a premove is dropped if it would take nothing
}

// Act is anything else that a player does in a game.
type Act struct{ Action Action }

// Action is something that a player does other than moving.
type Action uint8

// The actions.
const (
	Resign    Action = iota + 1
	OfferDraw        // accepts the opponent's offer if one stands
	OfferTakeback
	Accept  // the draw offer, else the takeback offer, else going on after a suspension
	Decline // the same three
	AcceptTakeback
	DeclineTakeback
	Abort
	Resume
	Leave // in any phase: signs whatever ends our part
	DropPremove
)

// Say sends a line of chat.
type Say struct{ Text string }

// Mute drops the opponent's chat, or lets it through again.
type Mute struct{ On bool }

// Line is what the user typed at the prompt: a move, or one of the SlashCommands that every front end has.
type Line struct {
	Text  string
	Exact bool // it comes from a program, so exact SAN is never asked about
}

// Quit leaves a game in progress at the cost that Game.LeavingCosts names, signs what is
// still owed, and ends Run. Cancelling Run's context instead keeps the game open to resume.
type Quit struct{}

// ChallengeBot starts a game against the session's own opponent.
type ChallengeBot struct {
	Terms protocol.Terms
	Level BotLevel
}

// BotLevel is the built-in opponent's strength, from 1 to engine.MaxLevel. 0 leaves it as the session began.
type BotLevel uint8

// SetName changes the name that we play under. It fails during a game.
type SetName struct{ Name string }

// SetPublic says whether others may watch our next games.
type SetPublic struct{ On bool }

// Device is a running session, as a front end drives it.
type Device interface {
	// Submit never blocks. The answer comes after the snapshot that shows the command's effect.
	Submit(Command) <-chan error
	// Observe calls its argument, which must not block, with the current snapshot and every later one.
	Observe(func(*Snapshot))
	// Now is the clock of the instants in a snapshot.
	Now() clocks.Millis
	Done() <-chan struct{}
}

func (ChallengePeer) isCommand()    {}
func (AcceptChallenge) isCommand()  {}
func (DeclineChallenge) isCommand() {}
func (Rematch) isCommand()          {}
func (ResumeGame) isCommand()       {}
func (Watch) isCommand()            {}
func (CloseTable) isCommand()       {}
func (Play) isCommand()             {}
func (Act) isCommand()              {}
func (Say) isCommand()              {}
func (Mute) isCommand()             {}
func (Line) isCommand()             {}
func (ChallengeBot) isCommand()     {}
func (SetName) isCommand()          {}
func (SetPublic) isCommand()        {}
func (Quit) isCommand()             {}

// CleanLine trims what editors and pipes put around a typed line.
func CleanLine(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}
