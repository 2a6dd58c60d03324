//go:build unix

package e2e

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol"
)

// pipeCommand is the far end of a pipe, as `ssh host pawnterm …` would be.
func (h *playHome) pipeCommand(args ...string) string {
	args = h.arguments(append([]string{"play", "--pipe", "-", "--accept", "--engine", "builtin", "--move-time", "1ms"}, args...)...)
	return "'" + ptytest.Binary(h) + "' '" + strings.Join(args, "' '") + "'"
}

func TestPlayOverAPipe(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	p := ada.play("--pipe", bo.pipeCommand("--games", "2"), "--engine", "builtin", "--move-time", "1ms", "--games", "2")
	p.wantExit(0)
	p.wantNo("error")
	wantSameClosedGames(ada, bo, 2)
}

func TestPlayIsResumedOverANewPipe(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	pidFile := filepath.Join(bo.dir, "pid")
	p := ada.play("--pipe", "echo $$ >'"+pidFile+"'; exec "+bo.pipeCommand(), "--color", "white")
	p.send("Nf3")
	p.awaitPly(2)
	ada.must(bo.run("sh", "-c", `kill -9 "$(cat "$0")"`, pidFile).Run())
	p.wantExit(1, "pipe", "--resume")
	p = ada.play("--resume", "--pipe", bo.pipeCommand("--resume"))
	p.send("Ng1")
	p.resignAt(4)
	p.wantExit(0)
	wantSameClosedGames(ada, bo, 1)
}

func TestPlayPipeToSomethingElse(t *testing.T) {
	t.Parallel()
	ada := newPlayHome(t, "ada")
	ada.play("--pipe", "echo Welcome; cat >/dev/null").wantExit(1, "Welcome", "hex")
	ada.play("--pipe", "exit 7").wantExit(1, "exit status 7")
}

func TestPlayLogsEveryFrame(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	ada.play("--log", filepath.Join(ada.dir, "missing", "log")).wantExit(2, "--log")
	g := &playPair{TB: t, black: bo.play("--accept", "--log", filepath.Join(bo.dir, "log"))}
	g.white = ada.play(g.black.addr(), "--color", "white", "--log", filepath.Join(ada.dir, "log"))
	g.started()
	g.mate()
	sent, received := ada.loggedRecords("out"), bo.loggedRecords("in")
	for record := range sent {
		if !received[record] {
			t.Errorf("%s is not in the receiver's log", record)
		}
	}
	if len(sent) <= len(playOpera) { // a move or an ACK for each ply, and END
		t.Errorf("only %d records were logged", len(sent))
	}
}

func (h *playHome) loggedRecords(direction string) map[string]bool {
	log, err := os.ReadFile(filepath.Join(h.dir, "log"))
	h.must(err)
	records := map[string]bool{}
	for line := range bytes.Lines(log) {
		var logged struct {
			Time                 time.Time
			Direction, Type, Hex string
		}
		h.must(json.Unmarshal(line, &logged))
		raw, err := hex.DecodeString(logged.Hex)
		h.must(err)
		frame, err := protocol.ParseFrame(raw)
		if h.must(err); frame.Type().String() != logged.Type {
			h.Errorf("the type is wrong: %s", line)
		}
		if _, isRecord := frame.(protocol.RecordFrame); isRecord && logged.Direction == direction {
			records[logged.Hex] = true
		}
	}
	return records
}
