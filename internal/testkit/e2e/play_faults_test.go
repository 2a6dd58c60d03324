//go:build unix

package e2e

import (
	"bytes"
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"encoding/hex"
	"io"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

type mistakeCase struct {
	name string
	make func(*faultyApp)
	// fault is the event's code and action. words reach pawnterm's user, its log and, unless told says otherwise, the app.
	fault, words, told string
}

func lastByteFlipped(data []byte) []byte {
	data = bytes.Clone(data)
	data[len(data)-1] ^= 1
	return data
}

func (a *faultyApp) askByHTTP(origin string) {
	request, err := http.NewRequestWithContext(a.Context(), http.MethodGet, "http"+strings.TrimPrefix(a.ws, "ws"), nil)
	a.must(err)
	request.Header.Set("Origin", origin)
	response, err := http.DefaultClient.Do(request)
	a.must(err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	a.told <- string(body)
}

var handshakeMistakes = []mistakeCase{
	{"ALPN", func(a *faultyApp) { a.shakeHands("h3", a.key.Ed25519()) }, "handshake refused", `the ALPN is "h3", and must be "pawnterm/1"`, ""},
	{"no certificate", func(a *faultyApp) { a.shakeHands("pawnterm/1", nil) }, "handshake refused", "showed no TLS certificate", ""},
	{"ECDSA", func(a *faultyApp) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		a.must(err)
		a.shakeHands("pawnterm/1", key)
	}, "handshake refused", "is ECDSA, and not an Ed25519 device key", ""},
	{"no X25519", func(a *faultyApp) { a.shakeHands("pawnterm/1", a.key.Ed25519(), tls.CurveP256) }, "handshake refused", "does not offer the key exchange X25519", "handshake failure"},
	{"plain HTTP", func(a *faultyApp) { a.askByHTTP("") }, "handshake refused", "takes only a WebSocket", ""},
	{"web page", func(a *faultyApp) { a.askByHTTP("https://example.org") }, "handshake refused", "a web page (Origin https://example.org) may not connect", ""},
	{"no greeting", func(a *faultyApp) {
		conn, _, err := websocket.Dial(a.Context(), a.ws, nil)
		a.must(err)
		for err = conn.Write(a.Context(), websocket.MessageBinary, protocol.EncodeFrame(a.hello())); err == nil; {
			var message []byte
			_, message, err = conn.Read(a.Context())
			a.told <- string(message)
		}
	}, "handshake refused", "not the 49 of a greeting", ""},
}

var openingMistakes = []mistakeCase{
	{"oversized frame", func(a *faultyApp) { a.told <- string(a.sendOversized(a.addr)) }, "frame closed", "65535 bytes is over the limit", ""},
	{"no HELLO first", func(a *faultyApp) { a.say(protocol.WatchFrame{}) }, "hello closed", "HELLO must be the first frame, and come once; this is WATCH", ""},
	{"another's HELLO", func(a *faultyApp) { a.say(newPlayStranger(a, "eve", gametest.Key("eve")).hello()) }, "hello closed", "for another key than the link's", ""},
	{"version", func(a *faultyApp) { a.say(protocol.HelloFrame{Version: 2, Cert: a.cert}) }, "frame closed", "speaks version 2", ""},
	{"unknown type", func(a *faultyApp) { a.say(a.hello()); a.sendRaw(20) }, "frame closed", "no frame has this type", ""},
	{"PING before HAVE", func(a *faultyApp) { a.say(a.hello(), protocol.PingFrame{}) }, "frame closed", "PING came outside a game; send HAVE first", ""},
	{"flood", func(a *faultyApp) {
		a.say(a.hello())
		a.say(slices.Repeat([]protocol.Frame{protocol.DeclineFrame{Reason: protocol.DeclinedWithdrawn}}, 200)...)
	}, "flood closed", "too many requests", ""},
	{"CHALLENGE's signature", func(a *faultyApp) {
		a.say(a.hello(), protocol.ChallengeFrame{Bytes: lastByteFlipped(a.proposal().Bytes)})
	}, "challenge closed", "challenge.sig at byte", ""},
	{"unknown profile key", func(a *faultyApp) {
		signed := a.proposal().Bytes[:len(a.proposal().Bytes)-64]
		signed[len(signed)-32-2] = 15 // the last key, before its value and the nonce's hash
		sig := a.key.Sign(signed)
		a.say(a.hello(), protocol.ChallengeFrame{Bytes: append(signed, sig[:]...)})
		wantWords(a, a.host.await("notice").Message, "A challenge from app was declined", "key 15")
	}, "challenge declined", "profile key 15 is unknown", ""},
	{"unusual profile", func(a *faultyApp) {
		a.say(a.hello(), a.challenge(func(p *protocol.Profile) { p.JMin = 31 }))
	}, "challenge declined", "its rules are not whitepawn/1", "DECLINE terms: its rules are not"},
	{"START's signature", func(a *faultyApp) {
		a.say(protocol.StartFrame{Bytes: lastByteFlipped(a.accepted(protocol.Nonce{1}).Start)})
	}, "start dropped", "start.sig at byte 56: the signature does not verify", ""},
	{"START's nonce", func(a *faultyApp) {
		a.say(protocol.StartFrame{Bytes: a.accepted(protocol.Nonce{2}).Start})
	}, "start dropped", "not the nonce that the challenge committed to", ""},
	{"HAVE's game", func(a *faultyApp) {
		a.started()
		a.say(protocol.HaveFrame{})
	}, "have declined", "the first 16 bytes of H(genesis)", "DECLINE no_game: the HAVE names game 0000"},
	{"HAVE's side", func(a *faultyApp) {
		a.say(protocol.HaveFrame{Game: a.started().Game, Side: protocol.Black})
	}, "have declined", "its sender plays white", "DECLINE no_game: the HAVE has `side` 1"},
	{"HAVE's count", func(a *faultyApp) {
		a.say(protocol.HaveFrame{Game: a.started().Game, Held: [3]protocol.Seq{0, 5}})
	}, "have closed", "`held_black` is 5, and there are 0", ""},
}

func slipCase(name, words string, change func(*protocol.Record, *protocol.Context)) mistakeCase {
	return mistakeCase{name, func(a *faultyApp) { a.say(a.playing().slip(change)) }, "signature dropped", "white's record 1 (MOVE) has a signature that does not verify: " + words, ""}
}

var gameMistakes = []mistakeCase{
	{"no signer byte", func(a *faultyApp) {
		a.sendRaw(append([]byte{byte(protocol.TypeRecord)}, a.playing().sign(codeOfE4).Wire...)...)
	}, "frame dropped", "lacks the signer byte", ""},
	{"the other's signer byte", func(a *faultyApp) {
		a.say(protocol.RecordFrame{Signer: protocol.Black, Wire: a.playing().sign(codeOfE4).Wire})
	}, "record dropped", "has signer 1 (black), and its sender is 0 (white)", ""},
	{"short record", func(a *faultyApp) {
		a.say(protocol.RecordFrame{Wire: a.playing().sign(codeOfE4).Wire[:60]})
	}, "frame closed", "does not decode: sig at byte 4", ""},
	{"gap", func(a *faultyApp) {
		a.playing().sign(codeOfE4)
		a.say(a.sign(protocol.OpDrawOffer))
	}, "record closed", "record 1 is missing", ""},
	{"HAVE as a datagram", func(a *faultyApp) {
		have := a.started()
		for range 5 { // one may be lost
			a.link.SendUnordered(protocol.EncodeFrame(have))
		}
	}, "frame dropped", "HAVE came as a datagram", ""},
	{"illegal move code", func(a *faultyApp) { a.say(a.playing().sign(20)) }, "void noted", "the code is 20, and there are 20 legal moves", ""},
	{"early END", func(a *faultyApp) { a.say(a.playing().sign(protocol.OpEnd, 1, 1)) }, "void noted", "(END) is void: the game is still running", ""},
	{"wrong END", func(a *faultyApp) {
		a.say(a.playing().sign(protocol.OpResign), a.sign(protocol.OpEnd, 1, 128))
	}, "void noted", "it says 1-0 resignation, args 0180, and must say 0-1 resignation, args 0280", ""},
	{"no PONG", func(a *faultyApp) {
		a.ignoresPings.Store(true)
		a.playing()
	}, "pong noted", "no PING has been answered with a PONG", ""},
	{"a PONG for no PING", func(a *faultyApp) {
		a.ignoresPings.Store(true)
		a.playing().say(protocol.PongFrame{ID: 256})
	}, "pong noted", "no PING has been answered with a PONG", ""},
	{"no PONG, and a PING for an ECHO", func(a *faultyApp) {
		a.ignoresPings.Store(true)
		a.playing().ignoresEchoes.Store(true)
	}, "pong noted", "no PING has been answered with a PONG", ""},
	{"heartbeat", func(a *faultyApp) { a.playing().say(protocol.HeartbeatFrame{}) }, "signature dropped", "a heartbeat's signature does not verify", ""},
	slipCase("ply", "`ply` was signed as 0, and must be 1", func(_ *protocol.Record, c *protocol.Context) { c.Ply = 0 }),
	slipCase("legal", "`legal` was signed as 18, and must be 20", func(_ *protocol.Record, c *protocol.Context) { c.Legal = 18 }),
	slipCase("prev", "`prev` was signed as zeros, and must be genesis_hash", func(_ *protocol.Record, c *protocol.Context) { c.Prev = protocol.Hash{} }),
	slipCase("seen_hash", "`seen_hash` was signed as genesis_hash, and must be zeros", func(_ *protocol.Record, c *protocol.Context) { c.SeenID = c.Prev }),
	slipCase("signer", "`signer` was signed as 1, and must be 0", func(r *protocol.Record, _ *protocol.Context) { r.Signer = protocol.Black }),
	{"signing the body", func(a *faultyApp) {
		record := protocol.Record{Seq: 1, Op: codeOfE4}
		record.Sig = a.key.Sign(record.AppendBody(nil, protocol.Context{Prev: a.playing().game.Genesis().Hash, Ply: 1, Legal: 20}))
		a.say(protocol.RecordFrame{Wire: record.Wire()})
	}, "signature dropped", "the body was signed, and the header must be", ""},
	{"three bad signatures", func(a *faultyApp) {
		bad := protocol.RecordFrame{Wire: lastByteFlipped(a.playing().sign(codeOfE4).Wire)}
		a.say(bad, bad, bad)
	}, "signature closed", "3 bad signatures", "the peer closed the link: 3 bad signatures"},
}

func TestEachMistakeIsExplainedToBothEnds(t *testing.T) {
	t.Parallel()
	for _, c := range slices.Concat(handshakeMistakes, openingMistakes, gameMistakes) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			a := newFaultyApp(t)
			c.make(a)
			a.wantTold(cmp.Or(c.told, c.words))
			e := a.host.awaitMatch(c.words, func(e *playEvent) bool { return e.Event == "peer_fault" && strings.Contains(e.Message, c.words) })
			if got := e.Code + " " + e.Action; got != c.fault {
				t.Errorf("the fault is %q, want %q", got, c.fault)
			}
			a.host.signal(syscall.SIGTERM)
			<-a.host.exited
			conversation, _ := a.host.command("decode", a.log).Output()
			wantWords(t, string(conversation), "!! peer_fault "+e.Message)
		})
	}
}

func TestAGameGoesOnAfterOneBadSignature(t *testing.T) {
	t.Parallel()
	a := newFaultyApp(t).playing()
	good := a.sign(codeOfE4)
	a.say(protocol.RecordFrame{Wire: lastByteFlipped(good.Wire)}, good)
	header := a.game.Chain(protocol.White)[0].Head().Header(a.game.Genesis().Hash)
	a.wantTold("header " + hex.EncodeToString(header[:]))
	wantWords(t, a.host.await("peer_fault").Line, "no usual slip", `"seq":1`, `"body":"`+a.game.Genesis().Hash.String(), `"header":"`+hex.EncodeToString(header[:]))
	if e := a.host.awaitPly(1); e.UCI != "e2e4" {
		t.Errorf("got %s", e.Line)
	}
}

func TestAStrangersFaultsAreLimitedAndHideNoneOfTheOpponents(t *testing.T) {
	t.Parallel()
	const tries = 100
	a := newFaultyApp(t).playing()
	for range tries {
		a.askByHTTP("")
	}
	a.say(protocol.FaultFrame{Text: "void: \x1b[2Jyours"})
	wantWords(t, a.host.hear("reports a mistake of ours").Message, "\uFFFD[2Jyours")
	if shown := strings.Count(a.host.transcript(), `"refused"`); shown < 40 || shown == tries {
		t.Errorf("%d of %d were shown", shown, tries)
	}
}
