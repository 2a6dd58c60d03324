package arbiter

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"pawnterm/internal/config"
	"pawnterm/internal/store"
	"pawnterm/keys"
)

const (
	firstUploadRetry, lastUploadRetry = 250 * time.Millisecond, 15 * time.Second
	flushTimeout                      = time.Second
	uploadsPerQuery                   = 64
)

// Uploader sends finished games to the arbiter in the background.
type Uploader struct {
	remote  *Remote
	games   *store.Store
	refused func(error)
	wake    chan struct{}
	closing chan struct{}
	done    chan struct{}
	stop    context.CancelFunc
}

// StartUploader begins with the games that already wait. refused is told of a
// game that the arbiter will never take, which then waits no longer.
func StartUploader(e *config.Enrolment, key *keys.Private, games *store.Store, refused func(error)) (*Uploader, error) {
	remote, err := NewRemote(e, key)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	u := &Uploader{
		remote: remote, games: games, refused: refused, stop: stop,
		wake: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
	go u.run(ctx)
	return u, nil
}

// Wake says that a game has ended or that the arbiter is back. It never blocks.
func (u *Uploader) Wake() {
	select {
	case u.wake <- struct{}{}:
	default:
	}
}

// Close tries once more, for a second at most. What is left waits for the next run.
func (u *Uploader) Close() {
	defer time.AfterFunc(flushTimeout, u.stop).Stop()
	close(u.closing)
	<-u.done
	u.stop()
}

func (u *Uploader) run(ctx context.Context) {
	defer close(u.done)
	wait := firstUploadRetry
	for {
		var retry <-chan time.Time
		if u.flush(ctx) == nil {
			wait = firstUploadRetry
		} else {
			retry, wait = time.After(wait), min(2*wait, lastUploadRetry)
		}
		select {
		case <-retry:
		case <-u.wake:
		case <-u.closing:
			_ = u.flush(ctx) // `games` shows what still waits
			return
		}
	}
}

func (u *Uploader) flush(ctx context.Context) error {
	for ctx.Err() == nil {
		uploads, err := u.games.AwaitingUpload(uploadsPerQuery)
		if err != nil || len(uploads) == 0 {
			return err
		}
		for _, upload := range uploads {
			if err := u.send(ctx, upload); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (u *Uploader) send(ctx context.Context, upload store.Upload) error {
	report, err := u.games.Load(upload.Game)
	if err != nil {
		return err
	}
	_, err = u.remote.Upload(ctx, report)
	// A device that the arbiter does not know may yet join; its games stay due.
	if refusal, _ := errors.AsType[*Refusal](err); lasting(err) && refusal.Status != http.StatusUnauthorized {
		u.refused(fmt.Errorf("game %s was not uploaded: %w", upload.Game, err))
	} else if err != nil {
		return err
	}
	return u.games.MarkUploaded(upload)
}
