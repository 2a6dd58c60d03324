package player

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// link carries nothing but our HAVE until the opponent's has been answered
// with the missing records. From then on every record of ours goes out on it
// ahead of any later ping, pong or heartbeat.
type link struct {
	id       LinkID
	addr     string
	opened   clocks.Millis // in device time
	synced   bool
	path     *clocks.Path
	heldPong *heldPong

	badSignatures int
}

func (p *Player) link(id LinkID) *link {
	if i := slices.IndexFunc(p.links, func(l *link) bool { return l.id == id }); i >= 0 {
		return p.links[i]
	}
	return nil
}

func (e LinkOpened) apply(p *Player) error {
	if p.memo.Retired {
		return nil
	}
	l := &link{id: e.Link, addr: e.Addr, opened: p.zero + p.now}
	p.links = append(p.links, l)
	if len(p.memo.Addrs) == 0 { // any other address must first show that it has the game
		p.rememberAddr(e.Addr)
	}
	have := protocol.HaveFrame{Game: p.game.Genesis().ID, Side: p.Side, Held: p.game.Held(), Public: p.memo.Public}
	if theirs := p.game.Chain(p.opponent); len(theirs) > 0 {
		head := theirs[len(theirs)-1].Head()
		have.Yours = &head
	}
	p.send(l, have)
	return nil
}

func (e LinkClosed) apply(p *Player) error {
	p.dropLink(e.Link)
	return nil
}

func (p *Player) dropLink(id LinkID) {
	p.links = slices.DeleteFunc(p.links, func(l *link) bool { return l.id == id })
	p.out.Changed = true
}

func (p *Player) closeLink(l *link, reason string) {
	p.out.Closes = append(p.out.Closes, Close{l.id, reason})
	p.dropLink(l.id)
}

func (p *Player) send(l *link, frame protocol.Frame) {
	p.out.Sends = append(p.out.Sends, Send{Link: l.id, Frame: frame})
}

func (p *Player) broadcast(frame protocol.Frame, copies bool) {
	for _, l := range p.links {
		if l.synced {
			p.out.Sends = append(p.out.Sends, Send{Link: l.id, Frame: frame, Copies: copies})
		}
	}
}

// sync answers what the opponent says it holds.
func (p *Player) sync(l *link, have protocol.HaveFrame) {
	if l.synced {
		return
	}
	if have.Yours != nil && p.isLostRecordOfOurs(*have.Yours) {
		p.retire()
		return
	}
	if have.Held[p.Side] > p.held(p.Side) {
		p.fault(l, view.HoldsTooMuch(p.Side, have.Held[p.Side], p.held(p.Side)))
		return
	}
	for _, signer := range []protocol.Side{p.Side, protocol.Arbiter} {
		chain := p.game.Chain(signer)
		for _, e := range chain[min(int(have.Held[signer]), len(chain)):] {
			p.send(l, protocol.RecordFrame{Signer: signer, Wire: e.Wire})
		}
	}
	l.synced, l.path = true, p.monitor.NewPath(p.now)
	p.awaitPing()
	p.nextPing, p.confirmation.linked = p.now, true
	p.rememberAddr(l.addr)
	if have.Public != p.memo.OpponentPublic {
		p.memo.OpponentPublic, p.out.Store.Memo = have.Public, true
	}
	p.out.Changed = true
}

func (p *Player) isLostRecordOfOurs(head protocol.Head) bool {
	if head.Signer != p.Side || head.Seq == 0 {
		return false
	}
	if ours := p.game.Chain(p.Side); int(head.Seq) <= len(ours) && ours[head.Seq-1].Head().BodyHash == head.BodyHash {
		return false
	}
	return head.Verify(p.Key.Public(), p.game.Genesis().Hash)
}

// retire stops signing for good: this store has lost records that it signed,
// and a second record with one of their numbers would be a fork.
func (p *Player) retire() {
	p.memo.Retired, p.out.Store.Memo = true, true
	p.memo.Explanation = view.RestoredFromBackup
	for len(p.links) > 0 {
		p.closeLink(p.links[0], "this device has lost records of the game and can't go on with it")
	}
}

// Answers reports whether a link carries the game and answers pings.
func (p *Player) Answers(id LinkID) bool {
	l := p.link(id)
	return l != nil && p.answers(l)
}

func (p *Player) answers(l *link) bool {
	const slowest = 2 * clocks.Second // of any link worth waiting for
	roundTrip := min(max(p.memo.RoundTrip, p.monitor.UsualRoundTrip()), slowest)
	return l.synced && p.now-l.path.LastPong() <= 3*p.terms.Profile.PingInterval+2*roundTrip
}

// Responsive reports whether any link answers pings.
func (p *Player) Responsive() bool { return slices.ContainsFunc(p.links, p.answers) }
