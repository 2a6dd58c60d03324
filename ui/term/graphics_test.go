package term

import (
	"image"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/ui/theme"
)

func surveyOf(answers string) (s survey) {
	var decoder uv.EventDecoder
	for rest := []byte(answers); len(rest) > 0; {
		n, event := decoder.Decode(rest)
		if version, ok := event.(uv.TerminalVersionEvent); ok {
			event = tea.TerminalVersionMsg(version)
		}
		s.note(event)
		rest = rest[n:]
	}
	return s
}

func TestWhatAnswersMean(t *testing.T) {
	const sixels, kitty, cell = "\x1b[?62;4;22c", "\x1b_Gi=1;OK\x1b\\", "\x1b[6;18;9t"
	window := Size{Columns: 80, Rows: 24, Pixels: image.Pt(644, 388)}
	for answers, want := range map[string]theme.Graphics{
		cell + "\x1b[?62;22c":                  {},
		cell + "\x1b[?4;6c":                    {}, // a VT132
		cell + "\x1b_Gi=1;ENOTSUPPORTED\x1b\\": {},
		"\x1bP>|tmux 3.4\x1b\\" + sixels:       {},
		"\x1b[6;99999;99999t" + kitty:          {},
		"\x1b[6;1;1t" + sixels:                 {},
		sixels:                                 {Protocol: theme.Sixel, Cell: image.Pt(8, 16), Colors: 16},
		"\x1b[?1;0;1024S" + cell + sixels:      {Protocol: theme.Sixel, Cell: image.Pt(9, 18), Colors: 64},
		kitty + cell + sixels:                  {Protocol: theme.Kitty, Cell: image.Pt(9, 18), Colors: 64},
	} {
		if s := surveyOf(answers); s.graphics(window) != want {
			t.Errorf("%q gave %+v", answers, s.graphics(window))
		}
	}
}

func TestOnlySomeTerminalsAreAskedForPixels(t *testing.T) {
	for name, want := range map[string]bool{"XTerm(379)": true, "kitty(0.32.0)": true, "kitty(0.26.5)": false, "xterm.js(5.5)": false, "iTerm2 3.5": false} {
		if s := surveyOf("\x1bP>|" + name + "\x1b\\"); s.pointsInPixels() != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestWhatMouseEventsMean(t *testing.T) {
	s := survey{pixelMouse: true, mouseCell: image.Pt(8, 17)}
	for event, want := range map[tea.MouseMsg]MouseMsg{
		tea.MouseClickMsg{X: 19, Y: 56, Button: tea.MouseLeft}:  {Gesture: Pressed, Cell: image.Pt(2, 3), Pixel: image.Pt(3, 5)},
		tea.MouseMotionMsg{X: -1, Y: -1, Button: tea.MouseLeft}: {Gesture: Dragged},
		tea.MouseReleaseMsg{}:                         {Gesture: Released},
		tea.MouseClickMsg{Button: tea.MouseRight}:     {Gesture: RightClicked},
		tea.MouseWheelMsg{Button: tea.MouseWheelUp}:   {Gesture: Scrolled, Rows: -1},
		tea.MouseWheelMsg{Button: tea.MouseWheelDown}: {Gesture: Scrolled, Rows: 1},
		tea.MouseMotionMsg{Button: tea.MouseRight}:    {},
		tea.MouseClickMsg{Button: tea.MouseMiddle}:    {},
		tea.MouseWheelMsg{Button: tea.MouseWheelLeft}: {},
	} {
		if got := s.locate(MouseOf(event)); got != want {
			t.Errorf("%#v gave %+v", event, got)
		}
	}
}

func TestAMouseOutsideTheWindowTypesNothing(t *testing.T) {
	const sent, want = "O-O\x1b[<32;-16;-7M-1\x1b\x1b[<0;5;-120m\x1b[-3", "O-O\x1b[<32;000;00M-1\x1b\x1b[<0;5;0000m\x1b[-3"
	for _, input := range []io.Reader{strings.NewReader(sent), iotest.OneByteReader(strings.NewReader(sent))} {
		if got, _ := io.ReadAll(clampMouse(input)); string(got) != want {
			t.Errorf("read %q", got)
		}
	}
}

func FuzzMouseClamp(f *testing.F) {
	f.Add("e2-e4\x1b[<0;-1;2M")
	f.Fuzz(func(t *testing.T, sent string) {
		got, _ := io.ReadAll(clampMouse(strings.NewReader(sent)))
		if before, _, _ := strings.Cut(sent, "\x1b[<"); len(got) != len(sent) || !strings.HasPrefix(string(got), before) {
			t.Errorf("%q became %q", sent, got)
		}
	})
}
