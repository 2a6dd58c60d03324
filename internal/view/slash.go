package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pawnterm/protocol"
)

// FrontEnd is a kind of front end. Each has a few slash commands of its own.
type FrontEnd uint8

// The front ends.
const (
	AnyFrontEnd FrontEnd = iota
	Screen
	Lines // --json and --plain
)

// Local is a command that the front end carries out itself. A device refuses it.
type Local uint8

// The local commands.
const (
	Help Local = iota + 1
	Flip
	NextTheme
	TellClocks
	TellMoves
	TellLastMove
	DropTypedAhead
)

// TellBoard is a local command too. It asks where the pieces of one kind stand or, with no Piece, all of them.
type TellBoard struct{ Piece string }

func (Local) isCommand()     {}
func (TellBoard) isCommand() {}

// SlashCommand is a command as it is typed at the prompt.
type SlashCommand struct {
	Name, Help string
	only       FrontEnd
	meaning    func(s *Snapshot, argument string) Command
}

func always(c Command) func(*Snapshot, string) Command {
	return func(*Snapshot, string) Command { return c }
}

var slashCommands = []SlashCommand{
	{"/board", "say the position, or with a piece, as in /board knights, where those stand", Lines, func(_ *Snapshot, piece string) Command { return TellBoard{piece} }},
	{"/last", "say the last move", Lines, always(TellLastMove)},
	{"/clock", "say both clocks", Lines, always(TellClocks)},
	{"/moves", "say the moves so far", Lines, always(TellMoves)},
	{"/cancel", "drop the moves typed ahead", Lines, always(DropTypedAhead)},
	{"/resign", "give the game up", AnyFrontEnd, always(Act{Resign})},
	{"/draw", "offer a draw, or accept the one offered", AnyFrontEnd, always(Act{OfferDraw})},
	{"/takeback", "ask to take your last move back", AnyFrontEnd, always(Act{OfferTakeback})},
	{"/accept", "accept an offer or a challenge", AnyFrontEnd, accept},
	{"/decline", "decline an offer, a challenge or going on after an outage", AnyFrontEnd, decline},
	{"/abort", "end the game before both sides have moved", AnyFrontEnd, always(Act{Abort})},
	{"/resume", "go on after an outage", AnyFrontEnd, always(Act{Resume})},
	{"/leave", "leave the game", AnyFrontEnd, always(Act{Leave})},
	{"/rematch", "play again with colours swapped", AnyFrontEnd, always(Rematch{})},
	{"/say", "send TEXT to the opponent", AnyFrontEnd, func(_ *Snapshot, text string) Command { return Say{text} }},
	{"/mute", "turn the opponent's chat off or on", AnyFrontEnd, func(s *Snapshot, _ string) Command { return Mute{s.Table == nil || !s.Table.Muted} }},
	{"/enter", "enter the arbiter's event, or end a pause", Lines, always(EnterEvent{})},
	{"/pause", "get no more games in the event until you enter again", Lines, always(PauseEvent{})},
	{"/flip", "turn the board round", Screen, always(Flip)},
	{"/theme", "try the next theme", Screen, always(NextTheme)},
	{"/help", "list the commands", AnyFrontEnd, always(Help)},
	{"/quit", "quit pawnterm", Screen, always(Quit{})},
}

// SlashCommands lists those of a front end, for help and completion.
func SlashCommands(front FrontEnd) []SlashCommand {
	return slices.DeleteFunc(slices.Clone(slashCommands), func(c SlashCommand) bool { return c.only != AnyFrontEnd && c.only != front })
}

// ParseSlash says what a line that begins with a slash means to a user who sees s.
func ParseSlash(line string, front FrontEnd, s *Snapshot) (Command, error) {
	word, argument := CleanLine(line), ""
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word, argument = word[:end], strings.TrimSpace(word[end:])
	}
	for _, c := range SlashCommands(front) {
		if strings.EqualFold(c.Name, word) {
			return c.meaning(s, argument), nil
		}
	}
	return nil, fmt.Errorf("%s is not a command; /help lists them", protocol.Printable(strings.ToLower(word), NameCells))
}

// Question is the challenge that waits for the user's answer, or nil.
func (s *Snapshot) Question() *Challenge {
	switch {
	case s.Outgoing != nil && s.Outgoing.Stage == Confirming:
		return s.Outgoing
	case len(s.Incoming) > 0:
		return &s.Incoming[0]
	}
	return nil
}

func accept(s *Snapshot, _ string) Command {
	if c := s.Question(); c != nil {
		return AcceptChallenge{c.ID}
	}
	return Act{Accept}
}

func decline(s *Snapshot, _ string) Command {
	if c := s.Question(); c != nil {
		return DeclineChallenge{c.ID}
	}
	if s.Outgoing != nil {
		return DeclineChallenge{s.Outgoing.ID}
	}
	return Act{Decline}
}
