package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/store"
)

const (
	firstUploadRetry, lastUploadRetry = time.Second, 15 * time.Second
	uploadsPerQuery                   = 64
)

// Upload says that a game has ended, or has grown since. It never blocks.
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
	for wait := firstUploadRetry; ; {
		select {
		case <-retry:
		case <-c.uploadDue:
		case <-ctx.Done():
			return
		case <-c.closing:
			_ = c.uploadAll(ctx) // `games` shows what still waits
			return
		}
		if c.uploadAll(ctx) == nil {
			retry, wait = nil, firstUploadRetry
		} else {
			retry, wait = time.After(wait), min(2*wait, lastUploadRetry)
		}
	}
}

func (c *Client) uploadAll(ctx context.Context) error {
	for ctx.Err() == nil {
		uploads, err := c.cfg.Games.AwaitingUpload(uploadsPerQuery)
		if err != nil || len(uploads) == 0 {
			return err
		}
		for _, upload := range uploads {
			if err := c.uploadOne(ctx, upload); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *Client) uploadOne(ctx context.Context, upload store.Upload) error {
	report, err := c.cfg.Games.Load(upload.Game)
	if err != nil {
		return err
	}
	_, err = c.remote.Upload(ctx, report)
	// A device that the arbiter does not know may yet join; its games stay due.
	if refusal, _ := errors.AsType[*api.Refusal](err); lasting(err) && refusal.Status != http.StatusUnauthorized {
		c.report(fmt.Errorf("game %s was not uploaded: %w", upload.Game, err))
	} else if err != nil {
		return err
	}
	return c.cfg.Games.MarkUploaded(upload)
}
