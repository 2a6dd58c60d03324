package ui

import (
	"cmp"
	"slices"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/widget"
)

// setting is one of the terms, as a row of options.
type setting struct {
	button  widget.Button
	options []string
	chosen  int
	choose  func(option int)
}

// cycling is a setting whose key goes on to the next option.
func cycling(key, label string, options []string, chosen int, choose func(int)) setting {
	return setting{widget.On(key, label, func() { choose((chosen + 1) % len(options)) }), options, chosen, choose}
}

func toggle(key, label, off, on string, isOn bool, set func(bool)) setting {
	return cycling(key, label, []string{off, on}, map[bool]int{true: 1}[isOn], func(option int) { set(option == 1) })
}

// choiceFor proposes an online game to a fellow member, and an offline one to
// other peers, until the player has chosen a mode.
func (l *lobbyScreen) choiceFor(peer *view.Peer) Choice {
	choice := l.choice
	choice.Rated = choice.Rated && (peer == nil || !view.IsGuest(peer.Name))
	switch {
	case l.modeChosen || peer == nil:
	case !peer.Member || !l.model.snapshot.ArbiterUp:
		choice.Mode = protocol.Offline
	case choice.Mode == protocol.Offline:
		choice.Mode = protocol.Online
	}
	return choice
}

func (l *lobbyScreen) describeChoice(peer *view.Peer) string {
	if peer == nil {
		return ""
	}
	c := l.choiceFor(peer)
	meaning := [...]string{protocol.Offline: ".", protocol.Hybrid: ": the arbiter is a witness.", protocol.Online: ": the arbiter keeps the clocks."}
	text := view.DescribeTerms(protocol.Terms{Time: c.Time, Rated: c.Rated, Mode: c.Mode}) + meaning[c.Mode]
	if view.IsGuest(peer.Name) { // in the list, the mark leaves little room for the rest
		text = peer.Name + ": " + text
	}
	if len(peer.Addrs) > 0 && c.Mode != protocol.Online {
		text += " " + peer.Name + " is at " + peer.Addrs[0] + "."
	}
	return text
}

func (l *lobbyScreen) setTime(text string) error {
	control, err := protocol.ParseTimeControl(text)
	if err == nil {
		l.choice.Time = control
	}
	return err
}

// timeControls is the usual ones and the one chosen, fastest first.
func (l *lobbyScreen) timeControls() []protocol.TimeControl {
	controls := view.UsualTimes()
	if !slices.Contains(controls, l.choice.Time) {
		controls = append(controls, l.choice.Time)
	}
	slices.SortStableFunc(controls, func(a, b protocol.TimeControl) int { return cmp.Compare(a.Estimate(), b.Estimate()) })
	return controls
}

func (l *lobbyScreen) stepTime(step int) {
	controls := l.timeControls()
	l.choice.Time = controls[min(max(slices.Index(controls, l.choice.Time)+step, 0), len(controls)-1)]
}

// settings shows the terms as they would be against peer.
func (l *lobbyScreen) settings(peer *view.Peer) []setting {
	choice, controls, snapshot := &l.choice, l.timeControls(), l.model.snapshot
	time := setting{
		button: widget.On("t", "Time", l.asking("Time", "minutes+seconds, such as 7+5 or 30s+0", l.setTime)),
		chosen: slices.Index(controls, choice.Time), choose: func(i int) { choice.Time = controls[i] },
	}
	for _, control := range controls {
		time.options = append(time.options, control.String())
	}
	settings := []setting{time, cycling("c", "Colour", []string{"random", "white", "black"}, int(choice.Color), func(i int) { choice.Color = protocol.ColorChoice(i) })}
	if snapshot.Joined {
		settings = append(settings, cycling("m", "Mode", []string{"offline", "hybrid", "online"}, int(l.choiceFor(peer).Mode), func(i int) { choice.Mode, l.modeChosen = protocol.Mode(i), true }))
	}
	if snapshot.Joined && !l.model.Guest {
		settings = append(settings, toggle("r", "Stakes", "casual", "rated", choice.Rated, func(on bool) { choice.Rated = on }))
	}
	return append(settings,
		toggle("p", "Public", "no", "yes", snapshot.Public, func(on bool) { l.model.submit(view.SetPublic{On: on}) }),
		cycling("l", "Level", strings.Split("12345678", ""), int(l.level())-1, func(i int) { l.model.Level = view.BotLevel(i + 1) }))
}

// level is the computer's. With none chosen, it plays as at the fourth.
func (l *lobbyScreen) level() view.BotLevel { return cmp.Or(l.model.Level, 4) }
