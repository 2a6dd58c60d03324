package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/engine"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// opponent is the node.Bot of a session: a second device with an engine at its table.
// Only the user's node calls it.
type opponent struct {
	session *Session
	key     *keys.Private
	engine  engine.Engine      // of the device that runs now
	stop    context.CancelFunc // the device that runs now
}

// opponentKey follows from the user's key, so it is the same in every run and needs no file.
func opponentKey(users *keys.Private) *keys.Private {
	secret := users.Sign([]byte("pawnterm: the key of the built-in opponent"))
	return keys.FromSeed(protocol.Sum(secret[:]))
}

func (o *opponent) Key() keys.Public { return o.key.Public() }

func (o *opponent) Start(level view.BotLevel) net.Link {
	o.engine = engine.AtLevel(o.session.cfg.Opponent.Engine, engine.Level(level))
	return o.start(node.NewRunner(), &node.MemoryStore{})
}

func (o *opponent) start(runner *node.Runner, games *node.MemoryStore) net.Link {
	s := o.session
	o.stop()
	ctx, stop := context.WithCancel(s.ctx)
	o.stop = stop
	cfg := node.Config{Key: o.key, Cert: protocol.SelfIssue(o.key, o.name(), protocol.UnixSecondsOf(time.Now())), Random: rand.Reader, SlowLink: s.cfg.Device.SlowLink}
	host := *s.cfg.Opponent
	host.Host, host.Engine = true, o.engine
	link, _ := net.Pair(s.cfg.Device.Key.Public(), o.Key(), s.Runner, runner)
	s.spawn(func() {
		runner.Run(ctx, cfg, games, node.Network{})
		link.Close("the engine has stopped")
	})
	s.spawn(func() { s.fail(host.Run(ctx, runner)) })
	return link
}

// name cuts the engine's own to what a certificate holds.
func (o *opponent) name() string {
	name := protocol.Printable(o.engine.Name(), view.NameCells)
	return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), protocol.MaxName)], "")), "engine")
}

// Resume rebuilds the opponent's side from the user's. Whatever else it once
// signed was never seen by anyone, so it can't fork.
func (o *opponent) Resume(g *game.Game, userSide protocol.Side, users player.Memo) error {
	s, id, side := o.session, g.Genesis().ID, userSide.Other()
	// A clock ahead of the user's can't have lost time.
	memo := player.Memo{Mark: users.Mark, Game: users.Game + max(0, users.Least.Offset+1), Lease: users.Lease}
	games := &node.MemoryStore{}
	if err := games.Commit(store.Batch{
		Game: id, Genesis: g.Genesis(), Records: slices.Concat(g.Chain(protocol.White), g.Chain(protocol.Black)),
		Seat: &store.Seat{Game: id, Side: side, Memo: memo.Bytes()},
	}); err != nil {
		return err
	}
	runner, was := node.NewRunner(), g.Genesis().Players[side].User
	resumed := runner.Submit(view.ResumeGame{Game: id, Side: side})
	if o.engine = s.cfg.Opponent.Engine; engine.LevelIn(o.engine.Name()) == 0 {
		o.engine = engine.AtLevel(o.engine, engine.LevelIn(was))
	}
	name := o.name()
	o.start(runner, games)
	s.spawn(func() {
		if was != name {
			s.Post(node.Notify{Text: name + " now plays for " + was + ". `pawnterm solo --resume --engine CMD` chooses the engine."})
		}
		s.fail(<-resumed)
	})
	return nil
}
