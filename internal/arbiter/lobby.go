package arbiter

import (
	"cmp"
	"maps"
	"slices"

	"pawnterm/keys"
	"pawnterm/net"
)

// AddrPrefix begins the address of a device that is reached through the arbiter.
const AddrPrefix = "arbiter:"

// roster is the lobby as one connection has been told it.
type roster struct {
	self    MemberID
	tell    func([]net.Sighting)
	members map[MemberID]net.Sighting
}

func (r *roster) apply(change LobbyChange) {
	if r.tell == nil {
		return
	}
	if r.members == nil {
		r.members = map[MemberID]net.Sighting{}
	}
	for _, id := range change.Gone {
		delete(r.members, id)
	}
	for _, m := range change.Here {
		if m.ID == r.self || len(m.Key) != len(keys.Public{}) {
			continue
		}
		addr := AddrPrefix + string(m.ID)
		presence := net.Presence{Name: m.Name, Key: keys.Public(m.Key), Playing: m.Playing, Public: m.Public}
		r.members[m.ID] = net.Sighting{Instance: addr, Presence: presence, Addrs: []string{addr}}
	}
	r.tell(slices.SortedFunc(maps.Values(r.members), func(a, b net.Sighting) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Instance, b.Instance))
	}))
}

func (r *roster) clear() {
	if len(r.members) > 0 {
		r.tell(nil)
	}
}
