package node

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// maxSeats bounds the finished games that returning opponents can make us load.
const maxSeats = 8

// seat is one side of one game, which this process alone may sign for.
type seat struct {
	id     protocol.GameID
	side   protocol.Side
	ticket event.Ticket
	player *player.Player
	unlock func()
	view   view.Game // shows nothing of ours that is not durable, but ACKs, unless the disk fails

	outbox   outbox
	released bool
	counted  bool
	// noPongTold says that the lack of any PONG has been reported.
	noPongTold bool

	ratings    *view.RatingChange
	dials      dials
	redials    int
	nextRedial clocks.Millis
	nextSpare  clocks.Millis
}

func (s *seat) opponent() protocol.Cert { return s.player.Game().Genesis().Players[s.side.Other()] }

func (s *seat) public() bool {
	memo := s.player.Memo()
	return memo.Public && memo.OpponentPublic
}

func (s *seat) deadline() clocks.Millis {
	if s.outbox.trouble != nil {
		return min(s.player.Deadline(), s.outbox.retryAt)
	}
	return s.player.Deadline()
}

func (n *Node) seatAt(id protocol.GameID, side protocol.Side) *seat {
	return find(n.seats, func(s *seat) bool { return s.id == id && s.side == side })
}

func (n *Node) playing() bool { return n.table != nil && !n.table.view.Done }

func (n *Node) isSolo(s *seat) bool {
	return n.cfg.Bot != nil && s.opponent().Device == n.cfg.Bot.Key()
}

func (n *Node) mustBeFree() error {
	switch {
	case !n.playing():
		return nil
	case n.table.view.State.Phase == game.Ended:
		return errors.New("the last game is still being closed: wait a moment, or /leave it")
	}
	return errors.New("a game is in progress")
}

// mayAccept lets a user, but no script, give up a solo game for a challenge.
func (n *Node) mayAccept() error {
	if n.playing() && n.isSolo(n.table) && !n.cfg.AutoAccept && n.cfg.Games == 0 {
		return nil
	}
	return n.mustBeFree()
}

func (n *Node) busy() bool {
	return n.mayAccept() != nil && n.table.view.State.Phase != game.Ended || n.cfg.Games > 0 && (n.finished >= n.cfg.Games || n.watching != nil)
}

func (n *Node) addSeat(g *game.Game, side protocol.Side, memo player.Memo, now player.Instant, unlock func()) *seat {
	p := player.New(g, player.Config{Key: n.cfg.Key, Side: side, SlowLink: n.cfg.SlowLink}, memo, now)
	s := &seat{id: g.Genesis().ID, side: side, ticket: event.TicketOf(g.Genesis()), player: p, unlock: unlock, view: p.View(), counted: memo.Done}
	n.seats = append(n.seats, s)
	return s
}

// replayOptions trusts our arbiter only in its own games: another may use the same key id.
func (n *Node) replayOptions(genesis *protocol.Genesis) game.Options {
	if _, err := n.cfg.Issuers.IssuerOf(genesis); err != nil {
		return game.Options{}
	}
	return game.Options{Issuers: n.cfg.Issuers}
}

// begin starts the game that a START has just completed.
func (n *Node) begin(genesis *protocol.Genesis, side protocol.Side, roundTrip clocks.Millis, via *link) {
	inEvent := n.entrant.awaitsGame() && event.TicketOf(genesis) == n.entrant.board.ticket
	memo := player.NewMemo(n.world.Now(), roundTrip, n.cfg.Public || inEvent)
	unlock, err := n.store.Lock(genesis.ID, side)
	if err != nil {
		n.notify(view.NoticeFailed, "The game could not start: %v.", err)
		return
	}
	s := n.addSeat(game.New(genesis, n.replayOptions(genesis)), side, memo, memo.Mark, unlock)
	s.outbox.genesis = genesis
	via.requests = newLimiter(requestBurst, requestEvery)
	opponent := s.opponent()
	// In an event nobody was asked about a changed key, so the one that we know stays.
	if trust := n.peers.trust(opponent.User, opponent.Device); !n.isSolo(s) && (trust == view.TrustNew || trust == view.TrustChanged && !inEvent) {
		if err := n.store.RememberKey(opponent.User, opponent.Device); err != nil {
			n.notify(view.NoticeError, "The key of %s could not be remembered: %v.", printableName(opponent.User), err)
		}
	}
	n.sit(s)
}

// reopen takes up a side of a stored game that this store began, for the user or, if
// asker is not nil, for the opponent.
func (n *Node) reopen(id protocol.GameID, side protocol.Side, asker *link) (s *seat, err error) {
	unlock, err := n.store.Lock(id, side)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			unlock()
		}
	}()
	stored, found, err := n.store.Seat(id, side)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errors.New("this device did not play that side of the game")
	}
	memo, err := player.ParseMemo(stored.Memo)
	if err != nil {
		return nil, err
	}
	memo.Retired = memo.Retired || stored.Retired
	report, genesis, err := n.load(id)
	if err != nil {
		return nil, err
	}
	if asker != nil && asker.PeerKey() != genesis.Players[side.Other()].Device {
		return nil, errors.New("only the opponent may ask for a game")
	}
	g, err := game.Replay(report, n.replayOptions(genesis))
	if err != nil {
		return nil, err
	}
	if g.Genesis().Players[side].Device != n.cfg.Key.Public() {
		return nil, errors.New("the game was begun with another device key")
	}
	if held := len(g.Chain(side)); held < len(report.Records[side]) && !g.State().Forked {
		return nil, fmt.Errorf("only %d of this device's %d stored records verify, so signing more could fork the game", held, len(report.Records[side]))
	}
	return n.addSeat(g, side, memo, n.world.Now(), unlock), nil
}

func (n *Node) load(id protocol.GameID) (protocol.Report, *protocol.Genesis, error) {
	report, err := n.store.Load(id)
	if err != nil {
		return report, nil, err
	}
	genesis, err := protocol.ParseGenesis(report.Genesis)
	return report, genesis, err
}

func (n *Node) resumeGame(c view.ResumeGame) error {
	if err := n.mustBeFree(); err != nil {
		return err
	}
	s := n.seatAt(c.Game, c.Side)
	if s == nil {
		var err error
		if s, err = n.reopen(c.Game, c.Side, nil); err != nil {
			return fmt.Errorf("game %.8s can't be resumed: %w", c.Game, err)
		}
	}
	n.sit(s)
	if n.isSolo(s) {
		return n.cfg.Bot.Resume(s.player.Game(), s.side, s.player.Memo())
	}
	if c.Addr != "" {
		s.dials.start(n.device, c.Addr, new(s.opponent().Device))
	}
	return nil
}

// sit makes s the game on screen, on every link to its opponent.
func (n *Node) sit(s *seat) {
	n.stopWatching()
	n.challenges.dropOthers(nil)
	if n.playing() && n.isSolo(n.table) { // it goes on until the accepted challenge has really begun
		n.tell(n.table, player.Acted{Action: view.Leave})
	}
	n.table, n.changed = s, true
	n.match.meet(s.opponent().Device)
	n.unfinished = nil
	for _, l := range n.links {
		if l.peer != nil && n.audience.on(l) == nil && l.peer.Device == s.opponent().Device {
			n.bind(l, s)
		}
	}
	n.tell(s, player.ArbiterConnected{Up: n.arbiterUp})
}

func (n *Node) closeTable() error {
	// A game that has only ended may still come back to life, and must not do so unseen.
	if err := n.mustBeFree(); err != nil {
		return err
	}
	n.stopWatching()
	n.table, n.changed = nil, true
	n.listUnfinished()
	n.peers.forgetKeys()
	n.peers.refresh()
	return nil
}

func (n *Node) attendSeat(s *seat) {
	if s.outbox.trouble != nil && n.now >= s.outbox.retryAt {
		n.flush(s)
	}
	if n.now >= s.player.Deadline() {
		n.tell(s, player.Tick{})
	}
	if !s.view.Done {
		n.keepConnected(s)
	} else if s != n.table && !s.released && len(n.linksOf(s)) == 0 {
		n.release(s)
	}
}

func (n *Node) release(s *seat) {
	s.released = true
	s.unlock()
	n.seats = slices.DeleteFunc(n.seats, func(other *seat) bool { return other == s })
}

// listUnfinished leaves out the games that another process is playing now.
func (n *Node) listUnfinished() {
	stored, err := n.store.Unfinished()
	if err != nil {
		n.notify(view.NoticeError, "The unfinished games can't be listed: %v.", err)
	}
	n.unfinished = nil
	for _, u := range stored {
		unlock, err := n.store.Lock(u.Seat.Game, u.Seat.Side)
		if err != nil {
			continue
		}
		unlock()
		n.unfinished = append(n.unfinished, view.Unfinished{
			Game: u.Seat.Game, Side: u.Seat.Side, Time: u.Summary.Time, Plies: u.Summary.Plies,
			Name: printableName(u.Summary.Names[u.Seat.Side]), Opponent: printableName(u.Summary.Names[u.Seat.Side.Other()]),
		})
	}
}
