package ui

import (
	"cmp"
	"fmt"
	"strconv"

	"charm.land/lipgloss/v2"

	"pawnterm/internal/view"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const (
	lobbyWidth   = 90
	termsWidth   = 39
	labelWidth   = 10
	boxRows      = 16 // enough for all the terms and the menu
	wordmarkRows = 4
	identityRows = 2
)

func (l *lobbyScreen) draw(a canvas.Area) {
	if url := l.model.snapshot.WebSocket; url != "" {
		l.drawWithWebSocket(a, url)
		return
	}
	// What is spare goes first to the wordmark, then to more opponents, then to the pieces.
	fixed := identityRows + boxRows + footerRows
	if l.model.snapshot.Event != nil {
		fixed += eventNoticeRows
	}
	spare := a.Height() - fixed
	wordmark := 0
	if spare >= wordmarkRows && a.Width() >= 2*termsWidth {
		wordmark = wordmarkRows
	}
	more := max(0, min(spare-wordmark, len(l.model.snapshot.Peers)+len(l.model.snapshot.Unfinished)+4-boxRows))
	if a.Width() < 2*termsWidth {
		more = max(0, spare)
	}
	banner := widget.BannerScale(a.Look(), a.Width()-2, min(spare-wordmark-more-3, a.Height()/8))
	width, bannerRows := lobbyWidth, 0
	if banner > 0 {
		width, bannerRows = max(8*banner.Columns(), 2*termsWidth+2), int(banner)+2
	}
	a = l.drawFooter(a.Centre(width, wordmark+bannerRows+fixed+more))
	if a.Height() > boxRows/2 {
		a = l.model.drawEventNotice(l.drawHeading(a, wordmark, banner))
	}

	var side canvas.Area
	if a.Width() >= 2*termsWidth {
		a, side = a.CutLeft(a.Width() - termsWidth)
		l.drawMenu(l.drawTerms(side))
	} else if a.Height() >= boxRows {
		a = l.drawTerms(a)
	}
	l.drawOpponents(a)
}

// drawWithWebSocket gives the place of the artwork to the address that a phone scans.
func (l *lobbyScreen) drawWithWebSocket(a canvas.Area, url string) {
	code := widget.QRCode(url, a.Look().Light)
	a = l.drawHeading(l.drawFooter(a.Centre(lobbyWidth, identityRows+max(boxRows, len(code)+2)+footerRows)), 0, 0)
	caption, a := a.CutTop(1)
	caption.TextCentred(0, "Apps connect to "+url, widget.Strong)
	if width := 2 * len(code); !a.ASCII() && len(code) <= a.Height() && a.Width() >= width+termsWidth {
		var side canvas.Area
		a, side = a.CutLeft(a.Width() - width - 2)
		for y, row := range code {
			side.Text(2, y, row, widget.Plain)
		}
	}
	if a.Height() >= boxRows {
		a = l.drawTerms(a)
	}
	l.drawOpponents(a)
}

func (l *lobbyScreen) drawHeading(a canvas.Area, wordmark int, banner widget.Scale) (rest canvas.Area) {
	var part canvas.Area
	if wordmark > 0 {
		pawn, term := art.Wordmark()
		part, a = a.CutTop(wordmark)
		part = part.Centre(pawn.Width()+term.Width(), wordmark)
		widget.Stamp(part, widget.Stamp(part, 0, 0, pawn, widget.Plain), 0, term, canvas.Style{Fg: theme.Accent})
	}
	if banner > 0 {
		part, a = a.CutTop(int(banner) + 2)
		l.banner.DrawBanner(part.Centre(8*banner.Columns(), int(banner)), banner)
	}
	s := l.model.snapshot
	name, where := s.Me.Name, " at "+s.Reachable
	detail := s.Me.Key.Fingerprint()
	if l.model.Guest {
		if where = ""; l.model.Downloads != "" {
			detail = "Your games: " + l.model.Downloads
		}
	}
	if s.Rating.Value != 0 {
		name += " " + describeRating(s.Rating)
		if s.RatingMove != 0 {
			name += fmt.Sprintf(" (%+d)", s.RatingMove)
		}
	}
	part = a.Row(0).Centre(canvas.Width(name+where), 1)
	part.Text(part.Text(0, 0, name, widget.Strong), 0, where, widget.Muted)
	a.TextCentred(1, detail, widget.Muted)
	_, rest = a.CutTop(identityRows)
	return rest
}

// drawTerms takes the top of a, and returns the rest.
func (l *lobbyScreen) drawTerms(a canvas.Area) canvas.Area {
	inside, y := a.Inset(2, 1), 0
	for _, s := range l.settings(l.current().peer) {
		label, options := inside.Row(y).CutLeft(labelWidth)
		widget.DrawButtons(label, []widget.Button{s.button}, widget.Plain, &l.model.hits)
		for i, option := range s.options {
			if i > 0 && len(option)+2 > options.Width() {
				y++
				_, options = inside.Row(y).CutLeft(labelWidth)
			}
			style := widget.Muted
			if i == s.chosen {
				style = widget.Chosen
			}
			var chip canvas.Area
			chip, options = options.CutLeft(options.Text(0, 0, " "+option+" ", style))
			l.model.hits.Add(chip, widget.Hit{Kind: widget.OptionHit, Key: s.button.Help().Key, Index: i})
		}
		y++
	}
	box, rest := a.CutTop(y + 2)
	box.Box("New game", theme.Rule)
	return rest
}

func (l *lobbyScreen) drawMenu(a canvas.Area) {
	if a.Height() < 3 {
		return
	}
	a = a.Box("", theme.Rule)
	for _, button := range l.menu() {
		_, a = a.CutTop(widget.DrawButtons(a, []widget.Button{button}, widget.Plain, &l.model.hits))
	}
}

func (l *lobbyScreen) drawOpponents(a canvas.Area) {
	rows, selected := l.opponents()
	s, title := l.model.snapshot, "Opponents"
	if len(rows) > a.Height()-3 {
		title += fmt.Sprintf(", %d of %d", selected+1, len(rows))
	}
	if a.Height() > 3 {
		a.Box(title, theme.Rule)
		a = a.Sub(1, 1, a.Width()-3, a.Height()-2)
	}
	columns := []widget.Column{{Title: "Name"}, {Width: 8}, {Title: "Rating", Width: 7, Align: lipgloss.Right}, scoreColumn(s.Peers)}
	if !s.Joined {
		columns[2] = widget.Column{Width: 1}
	}
	l.list.Draw(a, columns, len(rows), selected, func(i int) widget.Row {
		cells := []widget.Line{{Text: rows[i].name, Style: widget.Strong}, rows[i].state, {}, {}}
		if peer := rows[i].peer; peer != nil {
			cells[2].Text, cells[3].Text = describeRating(peer.Rating), briefScore(peer.Score)
		}
		return widget.Row{ID: rows[i].id, Cells: cells}
	}, &l.model.hits)

	note := ""
	switch {
	case len(rows) == 0:
		note = "Nobody has that in their name."
	case len(s.Peers) > 0:
	case l.model.Guest:
		note = "Nobody else is here yet. The computer will play you meanwhile."
	case s.Discovery:
		note = "Looking for players on this network. They appear here as soon as they start pawnterm. " + s.LANHint
	default:
		note = "Discovery is off. Waiting for a challenge at " + s.Reachable + "."
	}
	a.Inset(2, 0).Paragraph(len(rows)+2, note, widget.Muted)
}

// scoreColumn is no wider than its scores need, which leaves the rest to the names.
func scoreColumn(peers []view.Peer) widget.Column {
	const title = "Score"
	widest := 0
	for i := range peers {
		widest = max(widest, canvas.Width(briefScore(peers[i].Score)))
	}
	if widest == 0 {
		return widget.Column{Width: 1}
	}
	return widget.Column{Title: title, Width: 1 + max(widest, len(title)), Align: lipgloss.Right}
}

func briefScore(score view.Score) string {
	if score == (view.Score{}) {
		return ""
	}
	return view.Points(score.Wins, score.Draws) + "-" + view.Points(score.Losses, score.Draws)
}

// describeRating marks a provisional one as lichess does.
func describeRating(rating view.Rating) string {
	switch {
	case rating.Value == 0:
		return ""
	case rating.Provisional:
		return strconv.Itoa(rating.Value) + "?"
	}
	return strconv.Itoa(rating.Value)
}

func (l *lobbyScreen) drawFooter(a canvas.Area) canvas.Area {
	rest, row := l.model.drawFooter(a, l.buttons(), l.question != nil)
	q, current := l.question, l.current()
	if q == nil {
		row.Text(0, 0, cmp.Or(current.detail, l.describeChoice(current.peer)), widget.Muted)
		return rest
	}
	_, row = row.CutLeft(row.Text(0, 0, q.label, widget.Strong) + 1)
	q.DrawAsking(row, q.example)
	return rest
}
