package hall

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/skip2/go-qrcode"

	"pawnterm/internal/pieces"
	"pawnterm/protocol"
)

// policy allows nothing inline and nothing from elsewhere, and makes the
// browser refuse any string that a script would insert as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

const unreadable = "the arbiter could not read its games"

//go:embed assets
var assets embed.FS

// Routes serves the page that is at address. Other pages may be added to it; wrap the whole in Secure.
func (h *Hall) Routes(address string) *http.ServeMux {
	mux := http.NewServeMux()
	files, _ := fs.Sub(assets, "assets") // it is embedded
	ServeAssets(mux, "/", files)
	if code, err := qrcode.Encode(address, qrcode.Medium, -qrModulePixels); err == nil { // only kilobytes are too long
		mux.Handle("GET /qr.png", fixed("image/png", code))
	}
	mux.HandleFunc("GET /live", h.serveLive)
	mux.HandleFunc("GET /state.json", h.serveState)
	mux.Handle("GET /games/{id}/board", serveGame(h.encodeBoard, "application/json", ".board.json"))
	mux.Handle("GET /games/{id}/pgn", serveGame(h.source.PGN, "application/x-chess-pgn", ".pgn"))
	mux.Handle("GET /games/{id}/report", serveGame(h.source.Report, "application/json", ".report.json"))
	return mux
}

const qrModulePixels = 16

// The system's own table may call a script plain text, which a browser refuses as a module.
var contentTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

// Secure puts every answer under the page's policy.
func Secure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// ServeAssets serves a folder of embedded files under a path that ends in a slash. In index.html it puts the
// outlines that board.js needs in place of <!-- pieces -->, and replaces more as strings.NewReplacer does.
func ServeAssets(mux *http.ServeMux, under string, folder fs.FS, oldNew ...string) {
	files, _ := fs.ReadDir(folder, ".")
	for _, file := range files {
		body, _ := fs.ReadFile(folder, file.Name())
		if file.Name() == "index.html" {
			page := strings.NewReplacer(append(oldNew, "<!-- pieces -->", pieces.SVG)...).Replace(string(body))
			mux.Handle("GET "+under+"{$}", fixed("text/html; charset=utf-8", []byte(page)))
		} else {
			mux.Handle("GET "+under+file.Name(), fixed(contentTypes[path.Ext(file.Name())], body))
		}
	}
}

func fixed(contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { answer(w, contentType, body) }
}

func answer(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // a browser that left needs no answer
}

func (h *Hall) serveState(w http.ResponseWriter, _ *http.Request) {
	if body, err := h.state.get(); err != nil {
		http.Error(w, unreadable, http.StatusInternalServerError)
	} else {
		answer(w, "application/json", body)
	}
}

func (h *Hall) encodeBoard(id protocol.GameID) ([]byte, error) {
	b, err := h.board(id)
	if err != nil {
		return nil, err
	}
	return json.Marshal(b)
}

func serveGame(fetch func(protocol.GameID) ([]byte, error), contentType, suffix string) http.HandlerFunc {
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
			http.Error(w, unreadable, http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Disposition", `attachment; filename="`+id.String()+suffix+`"`)
			answer(w, contentType, body)
		}
	}
}
