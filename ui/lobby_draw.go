package ui

import (
	"fmt"
	"slices"

	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const (
	lobbyWidth     = 72
	lobbyListRows  = 7
	wordmarkRows   = 4
	identityRows   = 2
	lobbyFixedRows = 2 + 2 + 1 + 2 // two boxes' borders, the gap in the list, the footer
)

func (l *lobbyScreen) draw(a canvas.Area) {
	changing, fixed := l.rows()
	rows, selected := l.allRows()
	settings := l.settings()
	need := lobbyFixedRows + len(settings) + len(fixed) + identityRows

	// What is left goes first to a few peers, then to the wordmark, more peers and the pieces.
	spare := a.Height() - need - 3
	wordmark := 0
	if spare >= wordmarkRows && a.Width() >= 44 {
		wordmark = wordmarkRows
	}
	list := 3 + min(spare-wordmark, max(lobbyListRows, len(changing))-3)
	banner := widget.BannerScale(a.Look(), a.Width()-2, min(a.Height()-need-list-wordmark-3, a.Height()/9))
	width, bannerRows := lobbyWidth, 0
	if banner > 0 {
		width, bannerRows = 8*banner.Columns(), int(banner)+2
	}

	a = a.Centre(width, need+list+wordmark+bannerRows)
	a = l.drawFooter(a, rows[selected])
	if a.Height() > len(settings)+len(fixed)+7 {
		a = l.drawHeading(a, wordmark, banner)
	}
	if a.Height() > len(settings)+4 {
		var terms canvas.Area
		terms, a = a.CutTop(len(settings) + 2)
		l.drawSettings(terms.Box("New game", theme.Rule), settings)
		a = a.Box("Opponents", theme.Rule)
	}
	if a.Height() < len(fixed)+2 {
		l.drawRows(a, rows, rows[selected].id)
		return
	}
	top, bottom := a.CutBottom(len(fixed))
	top, _ = top.CutBottom(1)
	l.drawRows(top, changing, rows[selected].id)
	l.drawRows(bottom, fixed, rows[selected].id)
	if len(l.model.snapshot.Peers) == 0 {
		top.Inset(2, 0).Paragraph(len(changing), l.nobody(), widget.Muted)
	}
}

func (l *lobbyScreen) nobody() string {
	if snapshot := l.model.snapshot; !snapshot.Discovery {
		return "Discovery is off. Waiting for a challenge at " + snapshot.Addr + "."
	}
	return "Looking for players on this network. They appear here as soon as they start pawnterm."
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
		l.banner.DrawBanner(part.Inset(0, 1), banner)
	}
	me := l.model.snapshot.Me
	where := " at " + l.model.snapshot.Addr
	part = a.Row(0).Centre(canvas.Width(me.Name+where), 1)
	part.Text(part.Text(0, 0, me.Name, widget.Strong), 0, where, widget.Muted)
	a.TextCentred(1, me.Key.Fingerprint(), widget.Muted)
	_, rest = a.CutTop(identityRows)
	return rest
}

func (l *lobbyScreen) drawSettings(a canvas.Area, settings []setting) {
	const labelColumns = 10
	for y, s := range settings {
		label, options := a.Row(y).CutLeft(labelColumns)
		widget.DrawButtons(label, []widget.Button{{Key: s.key, Label: s.label}}, widget.Plain, &l.model.hits)
		first, width := s.chosen, len(s.options[s.chosen])+2
		for first > 0 && width+len(s.options[first-1])+2 <= options.Width() {
			first--
			width += len(s.options[first]) + 2
		}
		for i := first; i < len(s.options) && len(s.options[i])+2 <= options.Width(); i++ {
			style := widget.Muted
			if i == s.chosen {
				style = widget.Chosen
			}
			var option canvas.Area
			option, options = options.CutLeft(options.Text(0, 0, " "+s.options[i]+" ", style))
			l.model.hits.Add(option, widget.Hit{Kind: widget.OptionHit, Key: s.key, Index: i})
		}
		if canvas.Width(s.hint) < options.Width() {
			options.TextRight(0, s.hint, widget.Muted)
		}
	}
}

func (l *lobbyScreen) drawRows(a canvas.Area, rows []lobbyRow, selected string) {
	const stateColumns = 17
	room := a.Height()
	if len(rows) > room && room > 2 {
		room--
		a.Text(2, room, fmt.Sprintf("%d in all; scroll for more", len(rows)), widget.Muted)
	}
	first := max(0, slices.IndexFunc(rows, func(row lobbyRow) bool { return row.id == selected })-room+1)
	for y, row := range rows[min(first, len(rows)):min(len(rows), first+room)] {
		line, style := a.Row(y), widget.Plain
		l.model.hits.Add(line, widget.Hit{Kind: widget.RowHit, Key: row.id})
		if row.id == selected {
			style = widget.Accent
			line.Text(0, 0, a.Look().Pointer, style)
		}
		if _, line = line.CutLeft(2); row.key != "" {
			line.Text(line.Text(0, 0, row.key, widget.Accent)+1, 0, row.name, style)
			continue
		}
		name, rest := line.CutLeft(max(line.Width()/3, 10))
		name.Text(0, 0, a.Look().Dot, row.style)
		name.Sub(2, 0, name.Width()-3, 1).Text(0, 0, row.name, canvas.Style{Fg: style.Fg, Bold: true})
		rest.Text(0, 0, row.state, row.style)
		rest.Text(stateColumns, 0, row.detail, widget.Muted)
	}
}

func (l *lobbyScreen) drawFooter(a canvas.Area, selected lobbyRow) canvas.Area {
	q := l.question
	if q == nil {
		return l.model.drawFooter(a, []widget.Button{
			{Key: "enter", Label: selected.verb}, {Key: "up", Label: "choose"}, {Key: "right", Label: "time"}, {Key: "?", Label: "keys"}, {Key: "q", Label: "quit"},
		})
	}
	rest := l.model.drawFooter(a, []widget.Button{{Key: "enter", Label: "done"}, {Key: "esc", Label: "cancel"}})
	row := a.Row(rest.Height())
	if l.model.toast.text != "" {
		rest, row = rest.CutBottom(1)
	}
	row.Clear(theme.Default)
	_, row = row.CutLeft(row.Text(0, 0, q.label, widget.Strong) + 1)
	if row = q.draw(row); q.text == "" {
		row.Text(0, 0, q.example, widget.Muted)
	}
	return rest
}
