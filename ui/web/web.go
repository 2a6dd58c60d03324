// Package web is the guests' front end for phones: a page, and a WebSocket that turns
// snapshots into what the page draws and taps into commands. The page knows no rules.
package web

import (
	"embed"
	"html"
	"io/fs"
	"log/slog"
	"net/http"
	"strconv"

	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/view"
)

//go:embed assets
var assets embed.FS

// New serves everything under view.PlayPath. Its page needs the hall's at the root, for the board and the styles.
func New(host view.GuestHost, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	files, _ := fs.Sub(assets, "assets") // it is embedded
	hall.ServeAssets(mux, view.PlayPath, files, "{{invite}}", strconv.FormatBool(host.NeedsInvite()), "{{mark}}", html.EscapeString(view.GuestMark))
	mux.HandleFunc("GET "+view.PlayPath+"socket", func(w http.ResponseWriter, r *http.Request) { serveSocket(host, log, w, r) })
	return mux
}
