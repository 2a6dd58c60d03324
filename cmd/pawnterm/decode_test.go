package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongLogIsShownWhole(t *testing.T) {
	const frames, chat = 1000, "象棋象棋"
	frame := fmt.Sprintf(`{"time":"2027-01-02T10:00:01Z","direction":"in","link":1,"ordered":true,"hex":"0d%x"}`+"\n", chat)
	for asJSON, want := range map[bool]string{false: "\n10:00:01.000 #1 <- CHAT       " + chat, true: `"summary":"` + chat + `"`} {
		var out strings.Builder
		a := &app{stdout: &out, json: asJSON}
		err := a.showConversation(strings.NewReader(strings.Repeat(frame, frames)), "log", false)
		if whole := strings.Count("\n"+out.String(), want); err != nil || whole != frames {
			t.Errorf("with --json=%t, %d of %d lines are whole (%v)", asJSON, whole, frames, err)
		}
	}
}
