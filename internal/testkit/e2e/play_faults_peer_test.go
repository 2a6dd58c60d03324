//go:build unix

package e2e

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	stdnet "net"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quic-go/quic-go"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// faultyApp plays White against a pawnterm in another process, and makes the mistakes that a test asks for.
type faultyApp struct {
	*playStranger
	host          *playProcess
	addr, ws, log string
	link          net.Link
	frames        chan protocol.Frame
	told          chan string // every reason that it is given
	ignoresEchoes atomic.Bool
	ignoresPings  atomic.Bool
	game          *game.Game
}

func newFaultyApp(t *testing.T) *faultyApp {
	a := &faultyApp{playStranger: newPlayStranger(t, "app", gametest.Key("app")), frames: make(chan protocol.Frame, 1000), told: make(chan string, 1000)}
	a.log = filepath.Join(t.TempDir(), "frames.log")
	a.host = newPlayHome(t, "bo").play("--accept", "--ws", "127.0.0.1:0", "--log", a.log)
	listening := a.host.await("listening")
	a.addr, a.ws = listening.Addr, listening.WS
	return a
}

func (a *faultyApp) Closed(_ net.Link, cause error) { a.told <- cause.Error() }

func (a *faultyApp) Received(link net.Link, data []byte, ordered bool) {
	switch frame, _ := protocol.ParseFrame(data); f := frame.(type) {
	case protocol.FaultFrame:
		a.told <- "FAULT " + f.Text
	case protocol.DeclineFrame:
		a.told <- "DECLINE " + f.Reason.String() + ": " + f.Text
	case protocol.EchoFrame:
		if a.ignoresEchoes.Load() {
			link.Send(protocol.EncodeFrame(protocol.PingFrame{}))
		} else {
			link.Send(protocol.EncodeFrame(protocol.EchoReplyFrame(f)))
		}
	case protocol.PingFrame:
		if !a.ignoresPings.Load() {
			link.Send(protocol.EncodeFrame(protocol.PongFrame{ID: f.ID, Echo: f.T, Received: f.T, Sent: f.T}))
		}
	case protocol.AcceptFrame, protocol.HaveFrame, protocol.RecordFrame:
		if ordered {
			a.frames <- frame
		}
	}
}

func (a *faultyApp) wantTold(words string) {
	a.Helper()
	for told := ""; !strings.Contains(told, words); a.Log("told:", told) {
		told = playReceive(a, a.told)
	}
}

func nextFrameOf[F protocol.Frame](a *faultyApp) F {
	a.Helper()
	for {
		if frame, ok := playReceive(a, a.frames).(F); ok {
			return frame
		}
	}
}

func (a *faultyApp) sendRaw(frame ...byte) {
	if a.link == nil {
		endpoint, err := net.Listen(net.Config{Key: a.key, Addr: "127.0.0.1:0"}, a)
		a.must(err)
		a.Cleanup(func() { _ = endpoint.Close() })
		a.link, err = endpoint.DialAny(a.Context(), []string{a.addr}, nil)
		a.must(err)
	}
	a.link.Send(frame)
}

func (a *faultyApp) say(frames ...protocol.Frame) {
	for _, frame := range frames {
		a.sendRaw(protocol.EncodeFrame(frame)...)
	}
}

func (a *faultyApp) proposal() *protocol.Challenge {
	terms := protocol.Terms{Time: protocol.TimeControl{Initial: 300_000}, Color: protocol.ColorWhite}
	terms.Profile = protocol.WhitePawn(terms.Time, false, terms.Mode)
	return protocol.NewChallenge(a.key, a.cert, terms, protocol.Nonce{1})
}

// accepted goes as far as the START, which it leaves unsent.
func (a *faultyApp) accepted(shown protocol.Nonce) *protocol.Genesis {
	challenge := a.proposal()
	a.say(a.hello(), protocol.ChallengeFrame{Bytes: challenge.Bytes})
	accept, err := protocol.ParseAccept(nextFrameOf[protocol.AcceptFrame](a).Bytes, challenge)
	a.must(err)
	return protocol.NewGenesis(a.key, challenge, accept, shown)
}

// started goes as far as the HAVE, which it leaves unsent.
func (a *faultyApp) started() protocol.HaveFrame {
	a.game = game.New(a.accepted(protocol.Nonce{1}), game.Options{})
	a.say(protocol.StartFrame{Bytes: a.game.Genesis().Start})
	nextFrameOf[protocol.HaveFrame](a)
	return protocol.HaveFrame{Game: a.game.Genesis().ID, Side: protocol.White}
}

func (a *faultyApp) playing() *faultyApp {
	a.say(a.started())
	return a
}

const codeOfE4 protocol.Op = 13

// sign makes the next record, rightly.
func (a *faultyApp) sign(op protocol.Op, args ...byte) protocol.RecordFrame {
	e, err := a.game.Sign(a.key, game.Draft{Signer: protocol.White, Op: op, Args: args})
	a.must(err)
	return protocol.RecordFrame{Signer: protocol.White, Wire: e.Wire}
}

// slip makes e2e4 with something wrong in what is signed.
func (a *faultyApp) slip(change func(*protocol.Record, *protocol.Context)) protocol.RecordFrame {
	hash := a.game.Genesis().Hash
	record, context := protocol.Record{Seq: 1, Op: codeOfE4}, protocol.Context{Prev: hash, Ply: 1, Legal: 20}
	change(&record, &context)
	record.Sign(a.key, hash, context)
	return protocol.RecordFrame{Signer: protocol.White, Wire: record.Wire()}
}

// shakeHands dials with a TLS of its own. A nil key shows no certificate.
func (a *faultyApp) shakeHands(alpn string, key crypto.Signer, curves ...tls.CurveID) {
	config := &tls.Config{NextProtos: []string{alpn}, InsecureSkipVerify: true, CurvePreferences: curves}
	if key != nil {
		der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
		a.must(err)
		config.Certificates = []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}
	}
	socket, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
	a.must(err)
	defer socket.Close()
	target, err := stdnet.ResolveUDPAddr("udp", a.addr)
	a.must(err)
	conn, err := quic.Dial(a.Context(), socket, target, config, nil)
	if err == nil {
		playReceive(a, conn.Context().Done())
		err = context.Cause(conn.Context())
	}
	a.told <- err.Error()
}
