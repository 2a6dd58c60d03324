package node

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// recordedLink keeps what is sent on it.
type recordedLink struct {
	net.Link
	key  keys.Public
	sent []protocol.Frame
}

func (l *recordedLink) PeerKey() keys.Public { return l.key }
func (l *recordedLink) Addr() string         { return "" }
func (l *recordedLink) Send(frames ...[]byte) {
	for _, raw := range frames {
		frame, _ := protocol.ParseFrame(raw)
		l.sent = append(l.sent, frame)
	}
}

func certOf(name string) protocol.Cert { return protocol.SelfIssue(gametest.Key(name), name, 1) }

func linkTo(name string) (*link, *recordedLink) {
	cert := certOf(name)
	raw := &recordedLink{key: cert.Device}
	return &link{Link: raw, peer: &cert, echoes: 1}, raw
}

func newDevice() *device {
	games := &MemoryStore{}
	return &device{cfg: Config{Key: gametest.Key("ada"), Cert: certOf("ada"), Random: rand.Reader}, store: games, peers: peerList{store: games}, next: player.Never}
}

func termsOf(minutes clocks.Millis) protocol.Terms {
	control := protocol.TimeControl{Initial: minutes * 60 * clocks.Second}
	return protocol.Terms{Time: control, Mode: protocol.Offline, Profile: protocol.WhitePawn(control, false, protocol.Offline)}
}

// noGames is a node with an empty table.
type noGames struct{ games }

func (noGames) busy() bool                                 { return false }
func (noGames) mayAccept() error                           { return nil }
func (noGames) isRematch(*link, protocol.Terms, bool) bool { return false }

func challengeFrom(c *challenges, name string) *recordedLink {
	l, raw := linkTo(name)
	c.challenged(l, protocol.NewChallenge(gametest.Key(name), *l.peer, termsOf(5), protocol.Nonce{}).Bytes)
	return raw
}

func TestChallengesPastTheLimitOrBehindAnAcceptedOneAreDeclined(t *testing.T) {
	c, busy := &challenges{device: newDevice(), games: noGames{}}, []protocol.Frame{protocol.DeclineFrame{Reason: protocol.DeclinedBusy}}
	var links []*recordedLink
	for i := range maxIncoming + 1 {
		links = append(links, challengeFrom(c, fmt.Sprint("player", i)))
	}
	shown, _ := c.describe()
	if len(shown) != maxIncoming || !slices.Equal(links[maxIncoming].sent, busy) {
		t.Fatalf("%d are open, and the last was told %v", len(shown), links[maxIncoming].sent)
	}
	if err := c.agree(shown[1].ID); err != nil {
		t.Fatal(err)
	}
	if links[1].sent[0].Type() != protocol.TypeAccept || !slices.Equal(links[0].sent, busy) || !errors.Is(c.agree(shown[0].ID), errNoChallenge) {
		t.Errorf("the first was told %v, and the second %v", links[0].sent, links[1].sent)
	}
	c.now += startTimeout
	if c.attend(); len(c.incoming) > 0 {
		t.Error("a challenge that never started is still open")
	}
}

// countingStore counts the reads that listing peers may cause.
type countingStore struct {
	MemoryStore
	reads int
}

func (s *countingStore) KnownKey(name string) (keys.Public, bool, error) {
	s.reads++
	return s.MemoryStore.KnownKey(name)
}

func (s *countingStore) KnownKeys() (map[string]keys.Public, error) {
	s.reads++
	return s.MemoryStore.KnownKeys()
}

func members(count int) (lobby []net.Sighting) {
	for i := range count {
		addr := fmt.Sprintf("arbiter:%024x", i)
		lobby = append(lobby, net.Sighting{Instance: addr, Presence: net.Presence{Name: fmt.Sprintf("m%04d", i), Key: keys.Public{byte(i), byte(i >> 8)}}, Addrs: []string{addr}})
	}
	return lobby
}

func TestThePeerListMergesItsSourcesAndReadsTheStoreOnce(t *testing.T) {
	games, lobby := &countingStore{}, members(1000)
	_ = games.RememberKey("m0000", lobby[0].Key)
	_ = games.RememberKey("m0001", keys.Public{9, 9})
	p := peerList{store: games}
	p.ratings = Ratings{lobby[0].Key: {Value: 1600}}
	p.sight(LAN, []net.Sighting{
		{Instance: "a", Presence: lobby[0].Presence, Addrs: []string{"10.0.0.2:7296"}},
		{Instance: "b", Presence: net.Presence{Name: "stranger", Key: lobby[0].Key}, Addrs: []string{"10.0.0.3:7296"}},
		{Instance: "c", Presence: net.Presence{Name: "the arbiter", Arbiter: true}},
	})
	for range 3 {
		p.sight(ArbiterLobby, lobby)
		p.refresh()
	}
	if len(p.listed) != 1001 || games.reads != 1 {
		t.Fatalf("%d peers from %d reads", len(p.listed), games.reads)
	}
	both, changed, stranger := p.listed[0], p.listed[1], p.listed[1000]
	if !both.Member || both.Rating.Value != 1600 || both.Trust != view.TrustKnown || !slices.Equal(both.Addrs, []string{"10.0.0.2:7296"}) {
		t.Errorf("got %+v", both)
	}
	if changed.Trust != view.TrustChanged || stranger.Member || stranger.Rating.Value != 0 {
		t.Errorf("got %+v and %+v", changed, stranger)
	}
}

func BenchmarkListingAThousandMembers(b *testing.B) {
	p, lobby := peerList{store: &MemoryStore{}}, members(1000)
	for b.Loop() {
		p.sight(ArbiterLobby, lobby)
		p.refresh()
	}
}

func TestOnlyAMembersAddressisRelayed(t *testing.T) {
	for addr, want := range map[string]bool{
		"arbiter:3fa9c0d2e1b4a5968778695a": true, "arbiter:000000000000000000000001": true, "arbiter:": true,
		"arbiter:7296": false, "arbiter": false, "10.0.0.2:7296": false,
	} {
		if isRelayed(addr) != want {
			t.Errorf("%s: got %t", addr, !want)
		}
	}
}

func seatFor(public bool, moves ...string) *seat {
	g := gametest.New(gametest.Config{White: "ada", Black: "bo"}).Move(moves...).Game
	memo := player.NewMemo(player.Instant{}, 0, true)
	memo.OpponentPublic = public
	return &seat{id: g.Genesis().ID, player: player.New(g, player.Config{Key: gametest.Key("ada")}, memo, player.Instant{})}
}

func TestTheAudienceIsLimitedAndSeesOnlyPublicGames(t *testing.T) {
	a, table := &audience{device: newDevice(), sendAt: player.Never}, seatFor(true, "e4", "e5")
	first, heard := linkTo("cy")
	if a.admit(first, nil) || a.admit(first, seatFor(false)) || !a.admit(first, table) {
		t.Fatalf("the answers were %v", heard.sent)
	}
	for i := 1; i <= maxSpectators; i++ {
		if l, _ := linkTo("di"); a.admit(l, table) != (i < maxSpectators) {
			t.Fatalf("spectator %d got the wrong answer", i+1)
		}
	}
	heard.sent = nil
	if a.attend(seatFor(false, "d4"), false); len(heard.sent) > 0 {
		t.Errorf("a private rematch was sent: %v", heard.sent)
	}
	g := table.player.Game()
	for range 2 { // the second time there is nothing new
		a.gameChanged(true)
		if a.attend(table, false); len(heard.sent) != 2+len(g.Chain(protocol.White))+len(g.Chain(protocol.Black)) {
			t.Errorf("got %v", heard.sent)
		}
	}
	if a.linkLost(first); a.on(first) != nil {
		t.Error("a spectator outlives its link")
	}
}
