package crowd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/hall"
	"pawnterm/protocol"
)

// A viewer behaves like a projector's page.
const (
	boardsPerPage = 10
	turnInterval  = 10 * time.Second
)

// Watch connects viewers to the page until ctx ends. Each begins at another page of boards.
func (c *Crowd) Watch(ctx context.Context, page string, viewers int) error {
	pages := slices.Collect(slices.Chunk(c.matches, boardsPerPage))
	byID := map[protocol.GameID]*match{}
	for _, m := range c.matches {
		byID[m.genesis.ID] = m
	}
	for number := range viewers {
		conn, _, err := websocket.Dial(ctx, page+"live", nil)
		if err != nil {
			return fmt.Errorf("viewer %d: %w", number+1, err)
		}
		conn.SetReadLimit(api.MaxFromArbiter)
		go turnPages(ctx, conn, pages, number)
		go func() { c.fault(fmt.Errorf("viewer %d: %w", number+1, c.view(ctx, conn, byID))) }()
	}
	return nil
}

func turnPages(ctx context.Context, conn *websocket.Conn, pages [][]*match, first int) {
	for page := first; ; page++ {
		var request hall.Watch
		for _, m := range pages[page%len(pages)] {
			request.Games = append(request.Games, m.genesis.ID)
		}
		if wsjson.Write(ctx, conn, request) != nil {
			return // the reader reports it
		}
		time.Sleep(turnInterval)
	}
}

// view times the oldest move that each board brings. One that is many moves on was on another page meanwhile.
func (c *Crowd) view(ctx context.Context, conn *websocket.Conn, byID map[protocol.GameID]*match) error {
	seen := map[protocol.GameID]protocol.Seq{}
	for {
		var news struct {
			Boards []struct {
				ID  protocol.GameID
				FEN string
			}
		}
		if err := wsjson.Read(ctx, conn, &news); err != nil {
			return err
		}
		for _, board := range news.Boards {
			ply := plyOf(board.FEN)
			if before, known := seen[board.ID]; known && ply > before && time.Duration(ply-before)*c.interval < turnInterval/2 {
				c.sighted(byID[board.ID], before+1)
			}
			seen[board.ID] = ply
		}
	}
}

func plyOf(fen string) protocol.Seq {
	fields := strings.Fields(fen)
	number, _ := strconv.Atoi(fields[5]) // the arbiter wrote it
	return protocol.Seq(2*(number-1) + strings.Count(fields[1], "b"))
}

func (c *Crowd) sighted(m *match, ply protocol.Seq) {
	m.mu.Lock()
	took := time.Since(m.anchoredAt[ply])
	m.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sightings = append(c.sightings, took)
}

// Sightings lists, shortest first, the time from a move's anchor to each viewer that was watching its board.
func (c *Crowd) Sightings() []time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(slices.Values(c.sightings))
}
