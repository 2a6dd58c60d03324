package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/bot"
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

const (
	soloAddr = "engine:"
	// soloPace lets a person see their own move before the answer.
	soloPace clocks.Millis = 400
)

// soloOpponent is a second device inside this process, with an engine at its table.
type soloOpponent struct {
	home   *device
	key    *keys.Private
	bot    bot.Bot
	failed func(error)

	mu   sync.Mutex
	stop context.CancelFunc
}

// soloKey follows from the user's key, so it is the same in every run and needs no file.
func (d *device) soloKey() *keys.Private {
	secret := d.config.Key.Sign([]byte("pawnterm: the key of the built-in opponent"))
	return keys.FromSeed(protocol.Sum(secret[:]))
}

// addSolo makes opponent reachable at soloAddr, and brings it back for a game that is resumed.
func (d *device) addSolo(ctx context.Context, opponent bot.Bot, failed func(error)) {
	opponent.Host = true
	s := &soloOpponent{home: d, key: d.soloKey(), bot: opponent, failed: failed, stop: func() {}}
	d.dialers = append(d.dialers, dialer{soloAddr, func(context.Context, string, *keys.Public) (net.Link, error) {
		_, link := s.start(ctx, &node.MemoryStore{})
		return link, nil
	}})
	var unfinished []view.Unfinished
	d.Observe(func(snapshot *view.Snapshot) {
		if t := snapshot.Table; t != nil && t.Genesis.Players[t.Side.Other()].Device == s.key.Public() &&
			slices.ContainsFunc(unfinished, func(u view.Unfinished) bool { return u.Game == t.Genesis.ID }) {
			go s.resume(ctx, t)
		}
		unfinished = snapshot.Unfinished
	})
}

func (s *soloOpponent) start(ctx context.Context, games *node.MemoryStore) (*node.Runner, net.Link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
	ctx, s.stop = context.WithCancel(ctx)
	runner := node.NewRunner()
	cfg := node.Config{Key: s.key, Cert: protocol.SelfIssue(s.key, s.name(), protocol.UnixSecondsOf(time.Now())), Random: rand.Reader, SlowLink: s.home.config.SlowLink}
	go func() {
		runner.Run(ctx, cfg, games, node.Network{})
	}()
	go func() {
		if err := s.bot.Run(ctx, runner); err != nil {
			s.failed(err)
		}
	}()
	ours, _ := net.Pair(s.home.config.Key.Public(), s.key.Public(), s.home, runner)
	context.AfterFunc(ctx, func() { ours.Close("the engine has stopped") })
	return runner, ours
}

// name cuts the engine's own to what a certificate holds.
func (s *soloOpponent) name() string {
	name := protocol.Printable(s.bot.Engine.Name(), view.NameCells)
	return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), protocol.MaxName)], "")), "engine")
}

// resume rebuilds the opponent's side from the user's store. Whatever else it
// once signed was never seen by anyone, so it can't fork.
func (s *soloOpponent) resume(ctx context.Context, t *view.Table) {
	games, err := s.copyGame(t.Genesis.ID, t.Side)
	if err != nil {
		s.failed(err)
		return
	}
	side := t.Side.Other()
	if t.Genesis.Players[side].User != s.name() {
		s.home.Post(node.Notify{Text: s.name() + " now plays for " + t.Name(side) + ". `pawnterm solo --resume --engine CMD` chooses the engine."})
	}
	runner, _ := s.start(ctx, games)
	if err := <-runner.Submit(view.ResumeGame{Game: t.Genesis.ID, Side: side}); err != nil && ctx.Err() == nil {
		s.failed(err)
	}
}

func (s *soloOpponent) copyGame(id protocol.GameID, userSide protocol.Side) (*node.MemoryStore, error) {
	seat, _, err := s.home.store.Seat(id, userSide)
	if err != nil {
		return nil, err
	}
	users, err := player.ParseMemo(seat.Memo)
	if err != nil {
		return nil, err
	}
	report, err := s.home.store.Load(id)
	if err != nil {
		return nil, err
	}
	g, err := game.Replay(report, game.Options{})
	if err != nil {
		return nil, err
	}
	// A clock ahead of the user's can't have lost time.
	memo := player.Memo{Mark: users.Mark, Game: users.Game + max(0, users.Least.Offset+1), Lease: users.Lease}
	games := &node.MemoryStore{}
	return games, games.Commit(store.Batch{
		Game: id, Genesis: g.Genesis(), Records: slices.Concat(g.Chain(protocol.White), g.Chain(protocol.Black)),
		Seat: &store.Seat{Game: id, Side: userSide.Other(), Memo: memo.Bytes()},
	})
}

func (d *device) builtinOpponent() bot.Bot {
	return bot.Bot{Engine: engine.Builtin(uint64(time.Now().UnixNano())), MoveTime: clocks.MillisOf(d.settings.MoveTime), Pace: soloPace}
}
