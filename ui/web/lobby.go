package web

import (
	"fmt"
	"slices"
	"strconv"

	"pawnterm/internal/engine"
	"pawnterm/internal/view"
)

// lobby is who can be played, and on what terms.
type lobby struct {
	Me         string            `json:"me"`
	Public     bool              `json:"public"`
	Times      []string          `json:"times"`
	Levels     engine.Level      `json:"levels"`
	Peers      []row             `json:"peers"`
	Unfinished []row             `json:"unfinished"`
	Games      view.DownloadPath `json:"games"`
}

// row is a button with a name on it.
type row struct {
	button
	Key    string `json:"key"`
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
}

func (s scene) lobby() *lobby {
	l := &lobby{Me: s.Me.Name, Public: s.Public, Levels: engine.MaxLevel, Peers: []row{}, Unfinished: []row{}, Games: s.downloads}
	for _, control := range view.UsualTimes() {
		l.Times = append(l.Times, control.String())
	}
	for _, peer := range s.Peers {
		r := row{button: button{Label: "Challenge", Primary: true, Request: &request{Do: "challenge", Peer: peer.ID}}, Key: peer.ID, Name: peer.Name}
		if peer.Playing {
			r.Label, r.Primary = "playing", false
		}
		if rating := peer.Rating; rating.Value != 0 && !rating.Provisional {
			r.Detail = strconv.Itoa(rating.Value)
		}
		l.Peers = append(l.Peers, r)
	}
	for _, game := range s.Unfinished {
		resume := button{Label: "Resume", Primary: true, Request: &request{Do: "reopen", Game: game.Game}}
		l.Unfinished = append(l.Unfinished, row{resume, game.Game.String(), game.Opponent, fmt.Sprint("move ", game.Plies/2+1)})
	}
	return l
}

// event is the arbiter's tournament, at the top of the lobby.
type event struct {
	Card      *card      `json:"card"`
	Standings []standing `json:"standings,omitempty"`
}

type standing struct {
	Rank   int    `json:"rank"`
	Name   string `json:"name"`
	Points string `json:"points"`
	Ours   bool   `json:"ours,omitempty"`
}

const mostLeaders = 5

func (s scene) event() *event {
	e := s.Event
	if e == nil {
		return nil
	}
	shown := &event{Card: newCard(e.Name, warn, e.Kind()+", "+e.Progress(s.now)+".", e.Pairing.Remark(), e.Rank(), e.Prospect(s.now)).with(eventButtons(e)...)}
	if e.You.Rank == 0 || e.Phase == view.EventOpen {
		return shown
	}
	rows := slices.Clone(e.Leaders[:min(len(e.Leaders), mostLeaders)])
	if !slices.Contains(rows, e.You) {
		rows = append(rows, e.You)
	}
	for _, r := range rows {
		shown.Standings = append(shown.Standings, standing{r.Rank, r.Name, view.Points(0, int(2*r.Points)), r == e.You})
	}
	return shown
}

func eventButtons(e *view.Event) []button {
	switch {
	case e.CanEnter():
		return []button{{Label: "Enter", Primary: true, Request: &request{Do: "enter"}}}
	case e.CanPause():
		return []button{{Label: "Pause", Request: &request{Do: "pause"}}}
	}
	return nil
}
