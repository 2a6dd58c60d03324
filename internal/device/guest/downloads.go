package guest

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"time"

	"pawnterm/internal/files/pgn"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// DownloadsPath is where Downloads must be mounted.
const DownloadsPath = "/guest/"

// maxListed is more games than a guest's room holds of any length.
const maxListed = 2000

var listPage = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Your games</title>
<link rel="stylesheet" href="/base.css">
<link rel="stylesheet" href="` + view.PlayPath + `games.css">
<h1>Your games</h1>
<ol>{{range .}}
<li class="panel"><p><bdi>{{index .Names 0}}</bdi> – <bdi>{{index .Names 1}}</bdi>
<small>{{if .Outcome.Result}}{{.Outcome.Result}}, {{end}}{{.Time}}, {{.Added.Format "2 Jan 15:04"}}</small></p>
<a class="button" href="{{.Game}}/pgn">PGN</a> <a class="button" href="{{.Game}}/report">Signed report</a>{{else}}
<li class="panel">You have played none yet.{{end}}
</ol>
`))

// Downloads serves each guest's games at its view.DownloadPath.
func (h *Host) Downloads() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+DownloadsPath+"{seat}/{$}", h.download("text/html; charset=utf-8", "", func(games *store.Store, _ protocol.GameID, out *bytes.Buffer) error {
		listed, err := games.Page(0, maxListed)
		return errors.Join(err, listPage.Execute(out, listed))
	}))
	mux.Handle("GET "+DownloadsPath+"{seat}/{game}/pgn", h.download("application/x-chess-pgn", ".pgn", h.writePGN))
	mux.Handle("GET "+DownloadsPath+"{seat}/{game}/report", h.download("application/json", ".report.json", writeReport))
	return mux
}

func (h *Host) writePGN(games *store.Store, id protocol.GameID, out *bytes.Buffer) error {
	listed, err := games.Find(id.String())
	if err != nil {
		return err
	}
	g, err := games.Replay(id, h.Arbiter.Issuers())
	if err != nil {
		return err
	}
	return pgn.Write(out, g, listed.Added)
}

func writeReport(games *store.Store, id protocol.GameID, out *bytes.Buffer) error {
	held, err := games.Holding(id)
	out.Write(append(held.Report.JSON(), '\n'))
	return err
}

func (h *Host) download(contentType, suffix string, write func(*store.Store, protocol.GameID, *bytes.Buffer) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id := seatID(r.PathValue("seat"))
		var game protocol.GameID
		var body bytes.Buffer
		err := store.ErrNoGame
		if h.folders.has(id) && (suffix == "" || game.UnmarshalText([]byte(r.PathValue("game"))) == nil) {
			err = h.read(func() error {
				if err := r.Context().Err(); err != nil { // it left while it waited
					return ErrTooFast
				}
				games, err := store.OpenToRead(h.folders.path(id))
				if err != nil {
					return err
				}
				defer games.Close()
				return write(games, game, &body)
			})
		}
		switch {
		case errors.Is(err, store.ErrNoGame):
			http.Error(w, "There are no such games here. A guest's are kept only for a while.", http.StatusNotFound)
		case err != nil:
			http.Error(w, h.forGuest(err).Error(), http.StatusInternalServerError)
		default:
			if w.Header().Set("Content-Type", contentType); suffix != "" {
				w.Header().Set("Content-Disposition", `attachment; filename="`+game.String()+suffix+`"`)
			}
			_, _ = body.WriteTo(w) // a browser that left needs no answer
		}
	}
}

// ReadGames lends the stored games of a visit that this host gave out.
func (h *Host) ReadGames(v view.Visit, read func(*store.Store) error) error {
	own, ok := v.(*visit)
	if !ok || !own.seat.reads.Allow() {
		return ErrTooFast
	}
	return h.forGuest(h.read(func() error {
		select {
		case <-v.Done():
			return view.ErrSeatMoved
		default:
			return read(own.seat.games)
		}
	}))
}

// read keeps all the guests to one reading at a time, within a share of a processor.
func (h *Host) read(work func() error) error {
	h.reading.Lock()
	defer h.reading.Unlock()
	defer h.readShare.SpendSince(h.ctx, time.Now())
	return work()
}
