//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/keys"
	"pawnterm/protocol"
)

func TestPlayOverAWebSocketOutlivesAKillOfEitherEnd(t *testing.T) {
	t.Parallel()
	g := &playPair{TB: t, black: newPlayHome(t, "bo").play("--accept", "--ws", "127.0.0.1:0")}
	url := g.black.await("listening").WS
	g.white = newPlayHome(t, "ada").play(url, "--color", "white")
	g.started()
	g.move(playOpera[:4]...)

	g.white.kill()
	g.resume(g.white)
	g.move(playOpera[4:8]...)

	g.black.kill()
	wantWords(t, g.black.stderr.String(), "Apps connect to "+url, "█")
	g.black = g.black.play("--resume", "--ws", strings.TrimPrefix(url, "ws://"))
	g.move(playOpera[8:]...)
	for _, p := range g.both() {
		p.wantEnd(playWhiteMates)
		p.wantNo("peer_fault")
	}
}

func TestPlayUnderAnotherServersCertificates(t *testing.T) {
	t.Parallel()
	server := gametest.Key("an app team's server")
	trust := func(key keys.Public) string { return fmt.Sprintf("--trust=7:%x", key[:]) }
	certify := func(h *playHome, name, format string) string {
		id, err := h.command("id", "--json").Output()
		h.must(err)
		var device struct {
			Key protocol.HexBytes `json:"public_key"`
		}
		h.must(json.Unmarshal(id, &device))
		cert := protocol.Issue(server, 7, name, keys.Public(device.Key), protocol.UnixSecondsOf(time.Now()))
		path := filepath.Join(t.TempDir(), "cert")
		h.must(os.WriteFile(path, fmt.Appendf(nil, format, cert.Bytes()), 0o600))
		return "--cert=" + path
	}
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	adas, bos := certify(ada, "ada", "%s"), certify(bo, "bo", "\uFEFF% X\r\n")

	ada.play(bos).wantExit(2, "it is for the key", "public_key")
	ada.play(adas, trust(gametest.Key("another").Public())).wantExit(2, "not from the issuer pinned as key_id 7")
	ada.play(certify(ada, "Countess", "%x")).wantExit(2, "for the name Countess")

	g := &playPair{TB: t, black: bo.play("--accept", bos, trust(server.Public()))}
	addr := g.black.addr()
	ada.play(addr, "--rated", adas).wantExit(1, "need an arbiter")
	g.white = ada.play(addr, "--rated", "--color", "white", adas, trust(server.Public()))
	wantWords(t, g.black.await("challenge").Line, `"rated":true`)
	g.started()
	g.mate()
}
