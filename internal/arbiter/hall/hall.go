// Package hall is the arbiter's read-only web page: live boards, standings and
// downloads. It is served without TLS, so it is only ever given public games.
package hall

import (
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"pawnterm/protocol"
)

// refresh is how long one State serves every browser that asks.
const refresh = 200 * time.Millisecond

// policy allows nothing inline and nothing from elsewhere, and makes the
// browser refuse any string that a script would insert as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed assets
var assets embed.FS

// ErrNoGame is a Source's answer for a private game and an unknown one alike.
var ErrNoGame = errors.New("no such public game")

// Source is what the page shows.
type Source interface {
	State() (State, error)
	PGN(protocol.GameID) ([]byte, error)
	Report(protocol.GameID) ([]byte, error)
}

// Handler serves the page.
func Handler(source Source) http.Handler {
	mux := http.NewServeMux()
	for path, file := range map[string]string{"{$}": "index.html", "hall.css": "hall.css", "hall.js": "hall.js", "icon.svg": "icon.svg"} {
		mux.HandleFunc("GET /"+path, func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, assets, "assets/"+file)
		})
	}
	mux.Handle("GET /state.json", &stateCache{source: source})
	mux.Handle("GET /games/{id}/pgn", download(source.PGN, "application/x-chess-pgn", ".pgn"))
	mux.Handle("GET /games/{id}/report", download(source.Report, "application/json", ".report.json"))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func download(fetch func(protocol.GameID) ([]byte, error), contentType, suffix string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var id protocol.GameID
		if err := id.UnmarshalText([]byte(r.PathValue("id"))); err != nil {
			http.Error(w, ErrNoGame.Error(), http.StatusNotFound)
			return
		}
		switch body, err := fetch(id); {
		case errors.Is(err, ErrNoGame):
			http.Error(w, ErrNoGame.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, "the arbiter could not read that game", http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Disposition", `attachment; filename="`+id.String()+suffix+`"`)
			_, _ = w.Write(body) // a browser that left needs no answer
		}
	}
}

// stateCache makes a full hall cost the arbiter no more than one projector.
type stateCache struct {
	source Source

	mu   sync.Mutex
	body []byte
	made time.Time
}

func (c *stateCache) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	body, err := c.current()
	if err != nil {
		http.Error(w, "the arbiter could not read its games", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // a browser that left needs no answer
}

func (c *stateCache) current() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.made) < refresh {
		return c.body, nil
	}
	state, err := c.source.State()
	if err != nil {
		return nil, err
	}
	if c.body, err = json.Marshal(state); err != nil {
		return nil, err
	}
	c.made = time.Now()
	return c.body, nil
}
