package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pawnterm/internal/files/pgn"
	"pawnterm/internal/review"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// reviewed is a game as the review shows it, be it signed or from a PGN file.
type reviewed struct {
	steps    []pgn.Step // nil while the signatures are being checked
	signed   *view.Game // nil for a game from a file
	names    [2]string
	bottom   protocol.Side
	heading  string // the terms or the event
	ending   widget.Line
	trust    widget.Line
	finished bool // a game that may yet go on gets no help
}

// reviewScreen steps through a game, with an engine's opinion of each move.
type reviewScreen struct {
	model *model
	reviewed
	viewer      viewer // follows the game, or the line being tried
	opinion     opinion
	trial       trial
	showTimes   bool    // where only one graph fits
	whitesShare float64 // as the bar last showed it

	ctx  context.Context // ends when the review is closed
	stop context.CancelFunc
}

func (m *model) newReview() *reviewScreen {
	m.closeReview()
	ctx, stop := context.WithCancel(m.ctx)
	m.review = &reviewScreen{model: m, ctx: ctx, stop: stop, whitesShare: 0.5}
	return m.review
}

// openReview reviews a stored game, once its signatures have been checked again.
func (m *model) openReview(id protocol.GameID) {
	r := m.newReview()
	m.offLoop(func() func() {
		replayed, side, err := m.Collection.Replay(id)
		if err != nil {
			return func() { r.fail(err) }
		}
		verdict := replayed.Verdict()
		g := reviewedOf(view.GameOf(replayed, side), len(verdict.Rejected), len(verdict.Void))
		return func() { r.begin(g) }
	})
}

// reviewTable reviews the game that has just ended.
func (m *model) reviewTable() { m.newReview().begin(reviewedOf(m.table.Game, 0, 0)) }

func (r *reviewScreen) begin(g reviewed) {
	r.reviewed = g
	r.viewer.Follow(r.end())
	r.opinion.Review = review.Of(r.end().Line())
	if g.finished && r.model.Analyst != nil && r.ctx.Err() == nil {
		r.startEngine()
	}
}

func (r *reviewScreen) end() *board.Position { return r.steps[len(r.steps)-1].Position }

func reviewedOf(v view.Game, rejected, void int) reviewed {
	v.Done, v.Ticking = true, false
	g := reviewed{
		signed: &v, names: [2]string{v.Name(protocol.White), v.Name(protocol.Black)}, bottom: v.Side,
		heading: view.DescribeTerms(v.Genesis.Terms), trust: verification(&v, rejected, void), finished: v.State.Phase == game.Ended,
		ending: widget.Line{Text: cmp.Or(v.Ending(), "The game is unfinished."), Style: widget.Strong},
		steps:  []pgn.Step{{Position: board.Start(), Clock: v.Genesis.Terms.Time.Initial, Think: pgn.Unknown}},
	}
	for i, ply := range v.State.Plies() {
		g.steps = append(g.steps, pgn.Step{Position: ply.Position, Clock: max(0, ply.Clocks[i%2]), Think: max(0, ply.Think)})
	}
	return g
}

func verification(v *view.Game, rejected, void int) widget.Line {
	line := widget.Line{Text: fmt.Sprintf("Verified: %d signed records", v.Records()), Style: widget.Good}
	if rejected > 0 {
		line = widget.Line{Text: fmt.Sprintf("NOT verified: %d rejected, %d signed records", rejected, v.Records()), Style: widget.Bad}
	}
	if void > 0 {
		line.Text += fmt.Sprintf(", %d void", void)
	}
	switch {
	case v.State.Forked:
		line.Text, line.Style = line.Text+", forked.", widget.Bad
	case v.State.Closed:
		line.Text += ", closed."
	default:
		line.Text += ", not closed."
	}
	return line
}

func (r *reviewScreen) fail(err error) {
	if m := r.model; m.review == r {
		if m.report(err); m.Node == nil && m.file == nil {
			m.failure = err
		}
		r.leave()
	}
}

func (m *model) closeReview() {
	if m.review != nil {
		m.review.stop()
		m.review = nil
	}
}

func (r *reviewScreen) leave() {
	if r.model.Node == nil && r.model.file == nil {
		r.model.quit()
		return
	}
	r.model.closeReview()
}

func (r *reviewScreen) title() string {
	if r.steps == nil {
		return "Review"
	}
	return "Review: " + r.names[protocol.White] + " and " + r.names[protocol.Black]
}

// played is the index in steps of the position shown, unless that is one being tried.
func (r *reviewScreen) played() (index int, ok bool) {
	index = r.viewer.shownPly()
	return index, index < len(r.steps) && r.steps[index].Position == r.shown()
}

func (r *reviewScreen) shown() *board.Position { return r.viewer.At(r.viewer.shownPly()) }

// jump goes to the next marked move or, for direction -1, the one before. It goes round at either end.
func (r *reviewScreen) jump(direction int) {
	r.endTrial()
	count := len(r.steps)
	for distance := 1; distance <= count; distance++ {
		if i := (r.viewer.shownPly() + count + distance*direction) % count; r.opinion.Mark(i) != review.Sound {
			r.viewer.show(i)
			return
		}
	}
	if r.opinion.Done() {
		r.model.tell("No move is marked: neither side went wrong.", widget.Plain)
	}
}

func (r *reviewScreen) comment() string {
	if i, ok := r.played(); ok {
		return r.steps[i].Comment
	}
	return ""
}

// showComment turns a comment's lines over in pages that fit the default window.
func (r *reviewScreen) showComment(lines []string) {
	const pageRows = 20
	card := widget.NewCard("Comment", theme.Accent, strings.Join(lines[:min(len(lines), pageRows)], " "))
	r.model.inform(card)
	card.Buttons = append(card.Buttons, widget.On("c space down pgdown", "more", func() { r.showComment(lines[pageRows:]) }).If(len(lines) > pageRows))
}

func (r *reviewScreen) buttons() []widget.Button {
	back := widget.On("esc q", "back", r.leave)
	switch {
	case r.steps == nil:
		return []widget.Button{back}
	case r.trial.on:
		return append([]widget.Button{r.model.helpButton(), widget.On("esc", "back to the game", r.endTrial)}, r.viewer.buttons(r.signed, true, false)...)
	}
	return append([]widget.Button{
		r.model.helpButton(), back,
		widget.OnEach("n p", "mistakes", func(which int) { r.jump([...]int{1, -1}[which]) }).If(r.opinion.analyst != nil),
		widget.On("b enter", "best line", r.tryBestLine).If(r.opinion.analyst != nil),
		widget.On("t", "try a move", r.beginTrial),
		widget.On("c", "comment", func() { r.showComment(canvas.Wrap(r.comment(), helpWidth-4)) }).If(r.comment() != ""),
		widget.On("g", "graph", func() { r.showTimes = !r.showTimes }).If(r.opinion.analyst != nil && r.timed()),
	}, r.viewer.buttons(r.signed, true, true)...)
}

func (r *reviewScreen) press(k widget.Key) {
	defer r.evaluateShown()
	if r.trial.prompt.Text() != "" && r.pressWhileTyping(k) || widget.Press(k, r.buttons()) {
		return
	}
	if r.trial.on && k.Name != "space" {
		r.trial.prompt.Edit(k)
	}
}

func (r *reviewScreen) paste(text string) {
	if r.trial.on {
		r.trial.prompt.Insert(text)
	}
}

func (r *reviewScreen) point(p pointer) {
	if r.steps != nil && !r.viewer.browseByMouse(p, r.signed) {
		r.pointAtBoard(p)
	}
	r.evaluateShown()
}
