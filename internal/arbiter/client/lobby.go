package client

import (
	"cmp"
	"slices"

	"pawnterm/internal/arbiter/api"
	"pawnterm/keys"
	"pawnterm/net"
)

// roster is the lobby as one connection has been told it.
type roster struct {
	self    api.MemberID
	events  Events
	members map[api.MemberID]api.Member
}

func (r *roster) apply(change api.LobbyChange) {
	if r.events.Ratings == nil && r.events.Lobby == nil {
		return
	}
	if r.members == nil {
		r.members = map[api.MemberID]api.Member{}
	}
	for _, id := range change.Gone {
		delete(r.members, id)
	}
	for _, m := range change.Here {
		if len(m.Key) == len(keys.Public{}) {
			r.members[m.ID] = m
		}
	}
	if r.events.Ratings != nil {
		r.events.Ratings(r.ratings())
	}
	if r.events.Lobby != nil {
		r.events.Lobby(r.others())
	}
}

func (r *roster) ratings() map[keys.Public]api.Rating {
	ratings := make(map[keys.Public]api.Rating, len(r.members))
	for _, m := range r.members {
		if m.Rating.Value != 0 {
			ratings[keys.Public(m.Key)] = m.Rating
		}
	}
	return ratings
}

func (r *roster) others() (list []net.Sighting) {
	for id, m := range r.members {
		if addr := id.Addr(); id != r.self {
			presence := net.Presence{Name: m.Name, Key: keys.Public(m.Key), Playing: m.Playing, Public: m.Public}
			list = append(list, net.Sighting{Instance: addr, Presence: presence, Addrs: []string{addr}})
		}
	}
	slices.SortFunc(list, func(a, b net.Sighting) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Instance, b.Instance))
	})
	return list
}

func (r *roster) clear() {
	if len(r.members) > 0 && r.events.Lobby != nil {
		r.events.Lobby(nil)
	}
}
