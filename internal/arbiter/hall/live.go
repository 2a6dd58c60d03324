package hall

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/time/rate"

	"pawnterm/protocol"
)

const (
	// pushGap gathers the moves of a busy screen into one message.
	pushGap = 50 * time.Millisecond
	// keepAlive is about the longest that a browser hears nothing.
	keepAlive    = 2 * time.Second
	writeTimeout = 10 * time.Second

	maxWatched       = 32
	maxRequestBytes  = 4 << 10
	watchesPerSecond = 20
	// arrivalsPerSecond bounds the work of listing every game for newcomers. The others wait.
	arrivalsPerSecond = 100
)

// Watch is the only message from a browser: the boards on its screen.
type Watch struct {
	Games []protocol.GameID `json:"watch"`
}

// serveLive pushes changes over a WebSocket, which Accept allows only from the page's own origin.
func (h *Hall) serveLive(w http.ResponseWriter, r *http.Request) {
	if h.arrivals.Wait(r.Context()) != nil {
		return
	}
	if _, err := h.overview.get(); err != nil {
		http.Error(w, unreadable, http.StatusInternalServerError)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	v, leave := h.admit()
	go func() {
		defer hangUp()
		defer leave()
		h.listen(ctx, conn, v)
	}()
	_ = h.push(ctx, conn, v) // however it ends, the page connects again
}

func (h *Hall) listen(ctx context.Context, conn *websocket.Conn, v *viewer) {
	conn.SetReadLimit(maxRequestBytes)
	for pace := rate.NewLimiter(watchesPerSecond, watchesPerSecond); pace.Wait(ctx) == nil; {
		var request Watch
		if wsjson.Read(ctx, conn, &request) != nil {
			return
		}
		if len(request.Games) > maxWatched {
			_ = conn.Close(websocket.StatusPolicyViolation, fmt.Sprintf("a page watches at most %d boards", maxWatched))
			return
		}
		h.watch(v, request.Games)
	}
}

func (h *Hall) push(ctx context.Context, conn *websocket.Conn, v *viewer) error {
	var told sections
	var spoke time.Time
	var n news
	for {
		if h.newsFor(v, &n); !n.empty() || time.Since(spoke) >= keepAlive {
			if err := inTime(ctx, func(ctx context.Context) error { return wsjson.Write(ctx, conn, &n) }); err != nil {
				return err
			}
			spoke = time.Now()
		}
		for i, message := range h.sections.Load() {
			if !bytes.Equal(message, told[i]) {
				if err := inTime(ctx, func(ctx context.Context) error { return conn.Write(ctx, websocket.MessageText, message) }); err != nil {
					return err
				}
			}
			told[i] = message
		}
		time.Sleep(pushGap - time.Since(spoke))
		select {
		case <-v.woken:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func inTime(ctx context.Context, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return write(ctx)
}
