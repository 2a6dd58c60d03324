package web

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/internal/engine"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// verb is what a request asks for. Those that command lists are all that a phone can do.
type verb string

// request is a message from a seated phone. Most come back as a button gave them.
type request struct {
	Do verb `json:"do"`

	// Game and Ply are what the phone showed, so that a late tap can't land in another game or position.
	Game protocol.GameID `json:"game,omitzero"`
	Ply  int             `json:"ply,omitempty"`
	Move string          `json:"move,omitempty"` // in UCI

	Challenge view.ChallengeID `json:"challenge,omitempty"`
	Peer      string           `json:"peer,omitempty"`
	Time      string           `json:"time,omitempty"`
	Color     string           `json:"color,omitempty"`
	Level     view.BotLevel    `json:"level,omitempty"`
	Text      string           `json:"text,omitempty"`
}

// tableCommands need the game at the table to be the one that the phone means.
var tableCommands = map[verb]view.Command{
	"resign":           view.Act{Action: view.Resign},
	"abort":            view.Act{Action: view.Abort},
	"draw":             view.Act{Action: view.OfferDraw},
	"takeback":         view.Act{Action: view.OfferTakeback},
	"accept":           view.Act{Action: view.Accept},
	"decline":          view.Act{Action: view.Decline},
	"accept-takeback":  view.Act{Action: view.AcceptTakeback},
	"decline-takeback": view.Act{Action: view.DeclineTakeback},
	"resume":           view.Act{Action: view.Resume},
	"leave":            view.Act{Action: view.Leave},
	"drop-premove":     view.Act{Action: view.DropPremove},
	"rematch":          view.Rematch{},
	"lobby":            view.CloseTable{},
}

var (
	errUnknown     = errors.New("a phone can't ask for that")
	errOtherGame   = errors.New("that game is no longer on the board")
	errMovedOn     = errors.New("the position had changed, so that move was not played")
	errNoSuchMove  = errors.New("there is no such move")
	errNotInLobby  = errors.New("that player is not in the lobby")
	errUnusualTime = errors.New("that is not one of the lobby's time controls")
)

// command is what r means to a guest who sees s. With no error either, there is nothing to do.
func (r *request) command(s *view.Snapshot) (view.Command, error) {
	if s == nil {
		s = &view.Snapshot{}
	}
	switch r.Do {
	case "challenge":
		i := slices.IndexFunc(s.Peers, func(p view.Peer) bool { return p.ID == r.Peer })
		if i < 0 { // a session would take a name or an address too
			return nil, errNotInLobby
		}
		mode := protocol.Offline
		if s.Peers[i].Member && s.ArbiterUp { // as the terminal's lobby proposes
			mode = protocol.Online
		}
		return r.withTerms(mode, func(terms protocol.Terms) view.Command { return view.ChallengePeer{Peer: r.Peer, Terms: terms} })
	case "bot":
		if r.Level < 1 || r.Level > view.BotLevel(engine.MaxLevel) {
			return nil, fmt.Errorf("the levels go from 1 to %d", engine.MaxLevel)
		}
		return r.withTerms(protocol.Offline, func(terms protocol.Terms) view.Command { return view.ChallengeBot{Terms: terms, Level: r.Level} })
	case "accept-challenge":
		return view.AcceptChallenge{ID: r.Challenge}, nil
	case "decline-challenge":
		return view.DeclineChallenge{ID: r.Challenge}, nil
	case "reopen":
		if i := slices.IndexFunc(s.Unfinished, func(u view.Unfinished) bool { return u.Game == r.Game }); i >= 0 {
			return view.ResumeGame{Game: r.Game, Side: s.Unfinished[i].Side}, nil
		}
		return nil, view.ErrOver
	case "enter":
		return view.EnterEvent{}, nil
	case "pause":
		return view.PauseEvent{}, nil
	case "say":
		return view.Say{Text: r.Text}, nil
	case "public", "private":
		return view.SetPublic{On: r.Do == "public"}, nil
	case "mute", "unmute":
		return view.Mute{On: r.Do == "mute"}, nil
	}
	command, known := tableCommands[r.Do]
	switch {
	case !known && r.Do != "move":
		return nil, errUnknown
	case s.Table == nil || s.Table.Genesis.ID != r.Game:
		return nil, errOtherGame
	case r.Do == "lobby" && s.Table.CanPutAside: // the phone then connects again, to a session that begins in the lobby
		return view.Quit{}, nil
	case known:
		return command, nil
	}
	return r.play(s.Table)
}

func (r *request) withTerms(mode protocol.Mode, challenge func(protocol.Terms) view.Command) (view.Command, error) {
	times := view.UsualTimes()
	i := slices.IndexFunc(times, func(tc protocol.TimeControl) bool { return tc.String() == r.Time })
	if i < 0 {
		return nil, errUnusualTime
	}
	color, err := protocol.ParseColorChoice(r.Color)
	if err != nil {
		return nil, err
	}
	return challenge(protocol.Terms{Time: times[i], Color: color, Mode: mode, Profile: protocol.WhitePawn(times[i], false, mode)}), nil
}

func (r *request) play(t *view.Table) (view.Command, error) {
	shown := t.State.Position
	crossed := shown.Ply() == r.Ply+1 && shown.Turn() == t.Side // a premove that passed the opponent's move on its way
	if crossed {
		shown = shown.Parent()
	}
	if shown == nil || shown.Ply() != r.Ply {
		return nil, errMovedOn
	}
	moves := movesOf(shown, t.Side)
	i := slices.IndexFunc(moves, func(m board.Move) bool { return m.UCI() == r.Move })
	switch {
	case i < 0:
		return nil, errNoSuchMove
	case crossed && !slices.Contains(t.State.Position.Legal(), moves[i]):
		return nil, nil //nolint:nilnil // like any premove that turns out illegal, it is dropped without a word
	}
	return view.Play{Move: moves[i]}, nil
}

// movesOf lists side's moves or, out of turn, its premoves.
func movesOf(position *board.Position, side protocol.Side) []board.Move {
	if position.Turn() == side {
		return position.Legal()
	}
	return position.Premoves(side)
}

// targets maps each square that a piece may be taken from, and each that it may be put on, to the move.
type targets map[string]map[string]string

// targetsOf also lists the moves that need a promotion chosen, which it gives without one.
func targetsOf(position *board.Position, side protocol.Side) (all targets, promotions []string) {
	all = targets{}
	for _, m := range movesOf(position, side) {
		from, bare := m.From.String(), board.Move{From: m.From, To: m.To}.UCI()
		if all[from] == nil {
			all[from] = map[string]string{}
		}
		if all[from][m.To.String()] = bare; m.Promotion == board.Queen {
			promotions = append(promotions, bare)
		}
		for _, file := range []int{0, 7} { // a king put on its rook castles
			if rook := board.SquareAt(file, m.From.Rank()); position.AsCastling(board.Move{From: m.From, To: rook}) == m {
				all[from][rook.String()] = bare
			}
		}
	}
	return all, promotions
}
