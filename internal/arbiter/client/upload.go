package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/store"
	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	firstUploadRetry, lastUploadRetry = time.Second, 15 * time.Second
)

// Upload says that a game has ended. It never blocks.
func (c *Client) Upload() {
	select {
	case c.uploadDue <- struct{}{}:
	default:
	}
}

func (c *Client) uploadGames(ctx context.Context) {
	defer close(c.uploadDone)
	if c.cfg.Games == nil {
		return
	}
	var retry <-chan time.Time
	outdated := outdatedGames{all: true} // since the last run; from now on the arbiter says which
	for wait := firstUploadRetry; ; {
		select {
		case <-retry:
		case <-c.uploadDue:
		case id := <-c.decided:
			outdated.named = append(outdated.named, id)
		case <-c.cfg.Games.Grown():
			// The last receipts and records come one by one, and go up together.
			if retry == nil {
				retry = time.After(firstUploadRetry)
			}
			continue
		case <-ctx.Done():
			return
		case <-c.closing:
			_ = c.uploadAll(ctx) // `games` shows what still waits
			return
		}
		if errors.Join(c.uploadAll(ctx), c.update(ctx, &outdated)) == nil {
			retry, wait = nil, firstUploadRetry
		} else {
			retry, wait = time.After(wait), min(2*wait, lastUploadRetry)
		}
	}
}

func (c *Client) uploadAll(ctx context.Context) error {
	uploads, err := c.cfg.Games.AwaitingUpload(c.cfg.Enrolment)
	for _, upload := range uploads {
		failure := c.uploadOne(ctx, upload)
		// A game that is damaged, here or there, must not hold up the later ones.
		if refusal, ok := errors.AsType[*api.Refusal](failure); ok && refusal.Status == http.StatusInternalServerError || errors.Is(failure, db.ErrDamaged) {
			err = failure
		} else if failure != nil {
			return failure
		}
	}
	return err
}

func (c *Client) uploadOne(ctx context.Context, upload store.Upload) error {
	report, err := c.cfg.Games.Load(upload.Game)
	if err != nil {
		return err
	}
	answer, err := c.remote.Upload(ctx, report)
	// A device that the arbiter does not know may yet join; its games stay due.
	if refusal, _ := errors.AsType[*api.Refusal](err); Lasting(err) && refusal.Status != http.StatusUnauthorized {
		c.report(fmt.Errorf("game %s was not uploaded: %w", upload.Game, err))
		return c.cfg.Games.MarkUploaded(upload, nil, nil)
	} else if err != nil {
		return err
	}
	if answer.Error != "" {
		c.report(fmt.Errorf("the arbiter did not take all of game %s: %s", upload.Game, protocol.Printable(answer.Error, maxErrorCells)))
	}
	g, err := game.Replay(report, game.Options{Issuers: c.cfg.Enrolment.Issuers})
	if err != nil {
		return err
	}
	// A revoked device may upload, and is refused the rest.
	receipts, err := c.anchorOffline(ctx, upload.Side, g)
	if err != nil && !Lasting(err) {
		return err
	}
	var more *store.Import
	if answer.Held != g.Held() {
		if more, err = c.fetch(ctx, upload.Game); err != nil && !Lasting(err) {
			return err
		}
	}
	return c.cfg.Games.MarkUploaded(upload, receipts, more)
}

// outdatedGames are those whose result an opponent's upload may have changed.
type outdatedGames struct {
	all   bool
	named []protocol.GameID
}

// update adds to them what the arbiter holds now, and forgets them if that works.
func (c *Client) update(ctx context.Context, outdated *outdatedGames) error {
	if !outdated.all && len(outdated.named) == 0 {
		return nil
	}
	unclosed, err := c.cfg.Games.Unclosed(c.cfg.Enrolment)
	if err != nil {
		return err
	}
	for _, upload := range unclosed {
		if c.isClosed() || !outdated.all && !slices.Contains(outdated.named, upload.Game) {
			continue
		}
		more, err := c.fetch(ctx, upload.Game)
		if more != nil {
			err = c.cfg.Games.MarkUploaded(upload, nil, more)
		}
		if err != nil && !Lasting(err) {
			return err
		}
	}
	*outdated = outdatedGames{}
	return nil
}

// fetch gets what the arbiter holds, so that a device that finished alone ends up with the same result.
func (c *Client) fetch(ctx context.Context, id protocol.GameID) (*store.Import, error) {
	report, err := c.remote.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	more, err := c.cfg.Games.PrepareImport(report, game.Options{Issuers: c.cfg.Enrolment.Issuers})
	if err == nil && more.Game != id {
		err = errors.New("it is another game")
	}
	if err != nil {
		c.report(fmt.Errorf("the arbiter's report of game %s was not kept: %w", id, err))
		return nil, nil
	}
	return more, nil
}

// anchorOffline gets an uploaded offline game a receipt, which proves that it existed
// by then. Other games got theirs move by move. It returns those that verify.
func (c *Client) anchorOffline(ctx context.Context, side protocol.Side, g *game.Game) (receipts [][]byte, err error) {
	if g.Genesis().Terms.Mode != protocol.Offline {
		return nil, nil
	}
	answer, err := c.remote.Anchor(ctx, protocol.ToArbiter{Game: g.Genesis().ID, Side: side, Held: g.Held()})
	for _, receipt := range answer.Receipts {
		if g.AddReceipt(receipt) == nil {
			receipts = append(receipts, receipt)
		}
	}
	return receipts, err
}
