package server

import (
	"sync"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/view"
)

// lobby tells those who announce themselves of each other. Changes go out
// together, a few times a second, so a hall that arrives at once costs each
// member a few messages.
type lobby struct {
	mu       sync.Mutex
	members  map[api.MemberID]*member
	changed  map[api.MemberID]bool
	newcomer bool
	ratings  ratings.Ratings
}

type member struct {
	session  *session
	presence api.Presence
	welcomed bool // it has been sent the whole list
}

func newLobby() *lobby {
	return &lobby{members: map[api.MemberID]*member{}, changed: map[api.MemberID]bool{}}
}

func (l *lobby) listing(m *member) api.Member {
	device := m.session.device
	listed := api.Member{ID: m.session.id, Name: device.Account, Key: device.Key[:], Presence: m.presence}
	if !view.IsGuest(device.Account) {
		listed.Rating = l.ratings.Of(device.Account).Rounded()
	}
	return listed
}

// rate takes new ratings. Only the members whose own has changed are listed again.
func (l *lobby) rate(next ratings.Ratings) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, m := range l.members {
		if account := m.session.device.Account; l.ratings.Of(account).Rounded() != next.Of(account).Rounded() {
			l.changed[id] = true
		}
	}
	l.ratings = next
}

func (l *lobby) enter(s *session, presence api.Presence) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.ctx.Err() != nil {
		return // a later connection may have its place by now
	}
	if m := l.members[s.id]; m == nil || m.session != s {
		l.members[s.id], l.newcomer = &member{session: s}, true
	}
	l.members[s.id].presence, l.changed[s.id] = presence, true
}

func (l *lobby) leave(s *session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m := l.members[s.id]; m != nil && m.session == s {
		delete(l.members, s.id)
		l.changed[s.id] = true
	}
}

func (l *lobby) find(id api.MemberID) *session {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m := l.members[id]; m != nil {
		return m.session
	}
	return nil
}

func (l *lobby) publish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.changed) == 0 {
		return
	}
	var change, whole api.LobbyChange
	for id := range l.changed {
		if m := l.members[id]; m != nil {
			change.Here = append(change.Here, l.listing(m))
		} else {
			change.Gone = append(change.Gone, id)
		}
	}
	if l.newcomer {
		for _, m := range l.members {
			whole.Here = append(whole.Here, l.listing(m))
		}
	}
	news, welcome := encode(api.Down{Lobby: &change}), encode(api.Down{Lobby: &whole})
	for _, m := range l.members {
		if m.welcomed {
			m.session.send(news)
		} else {
			m.session.send(welcome)
		}
		m.welcomed = true
	}
	clear(l.changed)
	l.newcomer = false
}
