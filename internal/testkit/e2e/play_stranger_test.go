//go:build unix

package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/rand/v2"
	stdnet "net"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"pawnterm/internal/config"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// playStranger is a peer of the test's own, which sends what it likes.
type playStranger struct {
	*playHome
	key      *keys.Private
	cert     protocol.Cert
	declines chan protocol.DeclineFrame
	closed   chan error
}

func newPlayStranger(t testing.TB, name string, key *keys.Private) *playStranger {
	cert := protocol.SelfIssue(key, name, protocol.UnixSecondsOf(time.Now()))
	return &playStranger{newPlayHome(t, name), key, cert, make(chan protocol.DeclineFrame, 1), make(chan error, 1)}
}

func (*playStranger) Opened(net.Link) {}

func (s *playStranger) Closed(_ net.Link, cause error) { s.closed <- cause }

func (s *playStranger) Received(_ net.Link, data []byte, _ bool) {
	frame, _ := protocol.ParseFrame(data)
	if decline, ok := frame.(protocol.DeclineFrame); ok {
		select {
		case s.declines <- decline:
		default:
		}
	}
}

func (s *playStranger) hello() protocol.Frame {
	return protocol.HelloFrame{Version: protocol.Version, Cert: s.cert}
}

func (s *playStranger) challenge(change func(*protocol.Profile)) protocol.Frame {
	terms := protocol.Terms{Time: protocol.TimeControl{Initial: 300_000}, Mode: protocol.Offline}
	terms.Profile = protocol.WhitePawn(terms.Time, false, terms.Mode)
	change(&terms.Profile)
	return protocol.ChallengeFrame{Bytes: protocol.NewChallenge(s.key, s.cert, terms, protocol.Nonce{}).Bytes}
}

func (s *playStranger) dial(addr string, want *keys.Public) (net.Link, error) {
	endpoint, err := net.Listen(net.Config{Key: s.key, Addr: "127.0.0.1:0"}, s)
	s.must(err)
	s.Cleanup(func() { _ = endpoint.Close() })
	return endpoint.DialAny(s.Context(), []string{addr}, want)
}

func (s *playStranger) send(addr string, frames ...protocol.Frame) net.Link {
	s.Helper()
	link, err := s.dial(addr, nil)
	s.must(err)
	for _, frame := range frames {
		link.Send(protocol.EncodeFrame(frame))
	}
	return link
}

func playReceive[T any](t testing.TB, values <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-values:
	case <-time.After(playPatience):
		t.Fatal("the stranger got no answer")
	}
	return value
}

func (s *playStranger) wantHungUpOn(reason string) {
	s.Helper()
	wantWords(s, playReceive(s, s.closed).Error(), "the peer closed the link", reason)
}

// sendOversized needs QUIC of its own, since package net refuses to send such a frame.
func (s *playStranger) sendOversized(addr string) []byte {
	private, template := s.key.Ed25519(), &x509.Certificate{}
	der, err := x509.CreateCertificate(rand.NewChaCha8([32]byte{}), template, template, private.Public(), private)
	s.must(err)
	socket, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
	s.must(err)
	defer socket.Close()
	target, err := stdnet.ResolveUDPAddr("udp", addr)
	s.must(err)
	ctx, cancel := context.WithTimeout(s.Context(), playPatience)
	defer cancel()
	conn, err := quic.Dial(ctx, socket, target, &tls.Config{
		NextProtos: []string{"pawnterm/1"}, InsecureSkipVerify: true, Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
	}, nil)
	s.must(err)
	stream, err := conn.OpenStream()
	s.must(err)
	_, err = stream.Write([]byte{0xff, 0xff, 1, 2, 3})
	s.must(err)
	var answer bytes.Buffer
	if _, err := answer.ReadFrom(stream); err != nil {
		answer.WriteString(err.Error())
	}
	return answer.Bytes()
}

func playGarbage(s *playStranger, addr string) {
	socket, err := stdnet.Dial("udp", addr)
	s.must(err)
	defer socket.Close()
	random := rand.NewChaCha8([32]byte{})
	for size := range 1400 {
		packet := make([]byte, size)
		_, _ = random.Read(packet)
		if size >= 1200 { // the start of a QUIC handshake
			copy(packet, []byte{0xc0, 0, 0, 0, 1, 8})
		}
		_, err := socket.Write(packet)
		s.must(err)
	}
}

func TestPlayGoesOnThroughBadInput(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.black.await("challenge")
	addr, have := g.blackAddr, protocol.HaveFrame{Side: protocol.White}
	g.white.must(have.Game.UnmarshalText([]byte(g.id)))
	whiteKey, err := config.LoadKey(filepath.Join(g.white.dir, "device_key"))
	g.white.must(err)
	foreign := gametest.New(gametest.Config{}).Move("d4").Chain(protocol.White)[0]
	records := slices.Repeat([]protocol.Frame{protocol.RecordFrame{Signer: protocol.White, Wire: foreign.Wire}}, 50_000)

	for _, misbehave := range []func(s *playStranger){
		func(s *playStranger) { playGarbage(s, addr) },
		func(s *playStranger) {
			_, err := s.dial(addr, new(whiteKey.Public()))
			if _, wrong := errors.AsType[*net.WrongKeyError](err); !wrong {
				t.Errorf("dialing Black with White's key in mind: %v", err)
			}
		},
		func(s *playStranger) {
			s.send(addr, newPlayStranger(t, "ada", whiteKey).hello(), have)
			s.wantHungUpOn("another key")
		},
		func(s *playStranger) { wantWords(t, string(s.sendOversized(addr)), "over the limit") },
		func(s *playStranger) {
			s.send(addr, s.hello()).Send([]byte{byte(protocol.HaveFrame{}.Type()), 1})
			s.wantHungUpOn("does not decode")
		},
		func(s *playStranger) {
			s.send(addr, slices.Concat([]protocol.Frame{s.hello()}, records)...)
			s.wantHungUpOn("outside a game")
		},
		func(s *playStranger) { // White's name is not enough for White's seat
			s.send(addr, slices.Concat([]protocol.Frame{s.hello(), have}, records)...)
			s.wantHungUpOn("too many frames")
		},
		func(*playStranger) { // nor does White's own key make a record good
			s := newPlayStranger(t, "ada", whiteKey)
			s.send(addr, slices.Concat([]protocol.Frame{s.hello(), have}, records)...)
			s.wantHungUpOn("")
		},
		func(s *playStranger) {
			s.send(addr, slices.Concat([]protocol.Frame{s.hello()}, slices.Repeat([]protocol.Frame{s.challenge(func(*protocol.Profile) {})}, 5000))...)
			s.wantHungUpOn("too many requests")
		},
		func(s *playStranger) {
			s.send(addr, s.hello(), s.challenge(func(p *protocol.Profile) { p.PingInterval = 1 }))
			if decline := playReceive(t, s.declines); decline.Reason != protocol.DeclinedTerms {
				t.Errorf("an absurd profile got %+v", decline)
			}
		},
	} {
		g.mover().send(playOpera[g.plies])
		misbehave(newPlayStranger(t, "ada", gametest.Key("mallory")))
		g.moved()
		g.move(playOpera[g.plies])
	}
	g.mate()
	for _, event := range []string{"challenge", "error", "notice"} {
		g.black.wantNo(event)
	}
}
