package main

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestJSONLineCarriesAnyTextAndNoControls(t *testing.T) {
	const text = "Zoë <b>\x1b[2J\u009b\x7f\u202e\U000e0001\n"
	var line strings.Builder
	if err := writeJSONLine(&line, text); err != nil {
		t.Fatal(err)
	}
	if want := `"Zoë <b>\u001b[2J\u009b\u007f\u202e\udb40\udc01\n"` + "\n"; line.String() != want {
		t.Errorf("got %q, want %q", line.String(), want)
	}
	var decoded string
	if err := json.Unmarshal([]byte(line.String()), &decoded); err != nil || decoded != text {
		t.Errorf("got %q, %v", decoded, err)
	}
}

func TestProgressShowsOnlyOnATerminalAfterASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		bar := (&app{stderr: &screen}).startProgress("Working", 10)
		time.Sleep(time.Minute)
		bar.advance(1)

		bar.terminal, bar.nextDraw = &screen, time.Now().Add(progressDelay)
		bar.advance(1)
		if bar.clear(); screen.Len() > 0 {
			t.Fatalf("drew %q", screen.String())
		}
		time.Sleep(progressDelay)
		bar.advance(3)
		bar.advance(1)
		bar.clear()
		if want := "\rWorking " + strings.Repeat("█", 15) + strings.Repeat("░", 15) + " 50%\r" + strings.Repeat(" ", 42) + "\r"; screen.String() != want {
			t.Errorf("drew %q, want %q", screen.String(), want)
		}
	})
}
