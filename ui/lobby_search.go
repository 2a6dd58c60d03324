package ui

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/widget"
)

// secondLetterWait is longer than the gap between two letters of a typed word.
const secondLetterWait = 500 * time.Millisecond

// drasticKeys start a game, quit, and make games public. No word is taken for one of them, even if nobody has that name.
var drasticKeys = []string{"s", "q", "p"}

// letterPause is one wait for a second letter.
type letterPause struct{ over bool }

// awaitsSecondLetter tells the lobby's key "s" from the start of "sam". It holds
// back a key that could be either, and starts the search if a word follows.
func (m *model) awaitsSecondLetter() bool {
	l := m.lobby
	first, isLetter := letterOf(m.held[0])
	if !isLetter || m.front() != l || l.question != nil || len(m.snapshot.Peers) == 0 || m.frontDialog() != nil {
		return false
	}
	drastic := slices.Contains(drasticKeys, first.Name)
	isKey := slices.ContainsFunc(l.buttons(), func(b widget.Button) bool { return key.Matches(first, b.Binding) })
	if !isKey || !drastic && !l.beginsName(first.Msg.Text) {
		return false
	}
	if len(m.held) > 1 {
		second, isLetter := letterOf(m.held[1])
		if isLetter && (drastic && second.Name != first.Name || l.beginsName(first.Msg.Text+second.Msg.Text)) {
			l.startFilter()
		}
		return false
	}
	if m.pause == nil {
		pause := &letterPause{}
		m.pause = pause
		m.commands = append(m.commands, tea.Tick(secondLetterWait, func(time.Time) tea.Msg { return resultMsg(func() { pause.over = true }) }))
	}
	return !m.pause.over
}

func letterOf(msg tea.Msg) (widget.Key, bool) {
	press, _ := msg.(tea.KeyPressMsg)
	return widget.KeysOf(press)[0], strings.ContainsFunc(press.Text, unicode.IsLetter)
}

func searchable(name string) string { return protocol.WithoutAccents(protocol.FoldName(name)) }

// beginsName reports whether a word in some player's name begins with text.
func (l *lobbyScreen) beginsName(text string) bool {
	return slices.ContainsFunc(l.model.snapshot.Peers, func(peer view.Peer) bool {
		words := strings.FieldsFunc(peer.Name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(searchable(word), searchable(text)) })
	})
}
