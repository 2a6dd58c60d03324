package net

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	stdnet "net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"pawnterm/internal/testkit/netns"

	"pawnterm/protocol"
)

func TestAnAcceptedLinkCanBeDialedBack(t *testing.T) {
	accepted := newRecorder()
	a, b := listen(t, ada, echo), listen(t, bo, accepted)
	dial(t, a, b)
	addr := next(t, accepted.opened).Addr()
	if addr != a.Addr() {
		t.Fatalf("the link comes from %s, but its peer listens on %s", addr, a.Addr())
	}
	back, err := b.DialAny(t.Context(), []string{addr}, new(ada.Public()))
	must(t, err)
	back.Send([]byte("hello"))
	accepted.expect(t, "hello")
}

func TestDialRefusesAnotherKey(t *testing.T) {
	accepted := newRecorder()
	_, err := listen(t, ada, echo).DialAny(t.Context(), []string{listen(t, bo, accepted).Addr()}, new(testKey(3).Public()))
	if wrong, ok := errors.AsType[*WrongKeyError](err); !ok || wrong.Got != bo.Public() || len(accepted.opened) > 0 {
		t.Fatal(err)
	}
}

func silentAddr(t *testing.T) string {
	conn, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn.LocalAddr().String()
}

func TestDialAnyOpensOneLinkToTheRightDevice(t *testing.T) {
	dialer, accepted := newRecorder(), newRecorder()
	right := listen(t, bo, accepted).Addr()
	addrs := []string{silentAddr(t), listen(t, testKey(3), echo).Addr(), right, right}
	link, err := listen(t, ada, dialer).DialAny(t.Context(), addrs, new(bo.Public()))
	must(t, err)
	link.Send([]byte("hello"))
	accepted.expect(t, "hello")
	if next(t, dialer.opened) != link || len(dialer.opened) > 0 || len(accepted.opened) != 1 {
		t.Fatal("want exactly one link")
	}
}

func TestDialSaysWhyItFailed(t *testing.T) {
	e := listen(t, ada, echo)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	for addr, want := range map[string]string{
		silentAddr(t): "does not answer", "127.0.0.1:70000": "not a number", "127.0.0.1:0": "port 0", "a:b:c": "not an address",
	} {
		_, err := e.DialAny(ctx, []string{addr}, nil)
		mentions(t, err, want)
	}
}

func TestCopiesComeTwiceAndInOrder(t *testing.T) {
	b := newRecorder()
	link := dial(t, listen(t, ada, echo), listen(t, bo, b))
	link.SendUnordered([]byte("z"))
	link.SendCopies(make([]byte, 2000)) // too large for a datagram
	for _, frame := range "abc" {
		link.SendCopies([]byte{byte(frame)})
	}
	var got string
	for range 7 {
		got += string(next(t, b.unordered))
	}
	first := func(frame string) int { return strings.Index(got, frame) }
	for _, frame := range []string{"a", "b", "c"} {
		if strings.Count(got, frame) != 2 || first("z") != 0 || first("a") > first("b") || first("b") > first("c") {
			t.Fatalf("got %q", got)
		}
	}
}

func TestThePacketBehindAPongIsNoFrame(t *testing.T) {
	b := newRecorder()
	link := dial(t, listen(t, ada, echo), listen(t, bo, b))
	pong := protocol.EncodeFrame(protocol.PongFrame{ID: 1})
	link.Send(pong)
	link.SendUnordered([]byte("z"))
	if b.expect(t, string(pong)); string(next(t, b.unordered)) != "z" {
		t.Error("the empty datagram was handed on")
	}
}

func TestClosingTheEndpointFlushes(t *testing.T) {
	b := newRecorder()
	a := listen(t, ada, echo)
	dial(t, a, listen(t, bo, b)).Send([]byte("last words"))
	must(t, a.Close())
	b.expect(t, "last words")
	b.expectClosed(t, ClosedError{ByPeer: true, Reason: quitReason})
	listenOn(t, Config{Key: ada, Addr: a.Addr()}, echo)
}

func TestARestartedPeerIsNoticed(t *testing.T) {
	a := newRecorder()
	b, err := Listen(Config{Key: bo, Addr: "127.0.0.1:0"}, echo)
	must(t, err)
	link := dial(t, listen(t, ada, a), b)
	link.Send([]byte("there?"))
	a.expect(t, "there?")
	must(t, errors.Join(b.socket.Close(), b.transport.Close())) // as kill -9 would
	listenOn(t, Config{Key: bo, Addr: b.Addr()}, echo)
	link.Send([]byte(strings.Repeat("still there? ", 8)))
	if err := next(t, a.closed); !errors.Is(err, errRestarted) {
		t.Fatal(err)
	}
	if *resetKey(Config{Key: bo}, "0.0.0.0:7296") == *resetKey(Config{Key: bo}, "0.0.0.0:7297") {
		t.Error("two programs with one device key share a reset key")
	}
}

// rawDial connects as a foreign program would.
func rawDial(t *testing.T, to *Endpoint, certificates ...tls.Certificate) (*quic.Conn, error) {
	socket, err := stdnet.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	config := &tls.Config{NextProtos: []string{alpn}, InsecureSkipVerify: true, Certificates: certificates}
	return quic.Dial(t.Context(), socket, to.socket.LocalAddr(), config, nil)
}

// identityKey is the neutral point, for which R = identity and s = 0 is a signature of anything.
type identityKey struct{}

func (identityKey) Public() crypto.PublicKey {
	return ed25519.PublicKey(append([]byte{1}, make([]byte, 31)...))
}

func (identityKey) Sign(io.Reader, []byte, crypto.SignerOpts) ([]byte, error) {
	return append([]byte{1}, make([]byte, 63)...), nil
}

func TestBadPeersCostOnlyTheirOwnLink(t *testing.T) {
	a, b := newRecorder(), newRecorder()
	target := listen(t, bo, b)
	good := dial(t, listen(t, ada, a), target)
	next(t, b.opened)

	junk, err := stdnet.Dial("udp", target.Addr())
	must(t, err)
	defer junk.Close()
	for size := 0; size < 1400; size += 7 {
		packet := make([]byte, size)
		_, _ = rand.Read(packet)
		_, _ = junk.Write(packet)
	}

	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, identityKey{}.Public(), identityKey{})
	must(t, err)
	for why, certificates := range map[string][]tls.Certificate{
		"showed no TLS certificate": nil, "key is refused": {{Certificate: [][]byte{der}, PrivateKey: identityKey{}}},
	} {
		conn, err := rawDial(t, target, certificates...)
		if err == nil { // in TLS 1.3 the client finishes first
			next(t, conn.Context().Done())
			err = context.Cause(conn.Context())
		}
		mentions(t, err, why)
	}

	certificate, err := wrapKey(testKey(3))
	must(t, err)
	conn, err := rawDial(t, target, certificate)
	must(t, err)
	s, err := conn.OpenStream()
	must(t, err)
	_, err = s.Write([]byte{0xff, 0xff})
	must(t, err)
	goodbye := make([]byte, 100)
	n, _ := s.Read(goodbye)
	mentions(t, errors.New(string(goodbye[:n])), "65535 bytes is over the limit")
	must(t, conn.CloseWithError(0, ""))
	mentions(t, next(t, b.closed), "65535 bytes is over the limit")

	good.Send([]byte("unharmed"))
	b.expect(t, "unharmed")
	if len(b.opened) != 1 || len(a.closed) > 0 {
		t.Error("a bad key opened a link, or the good one closed")
	}
}

func TestOneAddressGetsOnlySoManyLinks(t *testing.T) {
	t.Parallel()
	a, b := listen(t, ada, echo), listen(t, bo, echo)
	var last Link
	for range maxInboundPerAddress {
		last = dial(t, a, b)
	}
	if _, err := a.DialAny(t.Context(), []string{b.Addr()}, nil); !errors.Is(err, errRefused) {
		t.Fatal(err)
	}
	dial(t, b, a) // a full endpoint can still dial
	last.Close("")
	eventually(t, "a place is free again", func() bool {
		_, err := a.DialAny(t.Context(), []string{b.Addr()}, nil)
		return err == nil
	})
}

func TestTheGateLimitsHandshakesAndLinks(t *testing.T) {
	g := gate{byAddress: map[netip.Addr]int{}}
	fill := func() (admitted []context.Context) {
		for i := range 2 * maxInbound {
			from := &stdnet.UDPAddr{IP: stdnet.IPv4(10, 0, byte(i>>8), byte(i))}
			if ctx, err := g.admit(t.Context(), &quic.ClientInfo{RemoteAddr: from}); err == nil {
				admitted = append(admitted, ctx)
			}
		}
		return admitted
	}
	for _, want := range []int{maxHandshakes, maxInbound - maxHandshakes, 0} {
		admitted := fill()
		if len(admitted) != want || g.wantsProof(nil) != (want > 0) {
			t.Fatalf("admitted %d, want %d; wants proof: %v", len(admitted), want, g.wantsProof(nil))
		}
		for _, ctx := range admitted {
			g.opened(ctx)
		}
	}
}

func TestChoosingThePort(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	first, second := listenOn(t, Config{Key: ada}, echo), listenOn(t, Config{Key: ada}, echo)
	if first.Addr() != "0.0.0.0:7296" || second.Port() == DefaultPort {
		t.Fatalf("listening on %s and %s", first.Addr(), second.Addr())
	}
	for _, addr := range []string{"127.0.0.1", "localhost", first.Addr(), "[::1]", " 127.0.0.1:7296 "} {
		_, err := second.DialAny(t.Context(), []string{addr}, nil)
		must(t, err)
	}
	_, err := second.DialAny(t.Context(), []string{"10.77.0.2"}, nil)
	mentions(t, err, "can't send to 10.77.0.2: network is unreachable")
	for _, addr := range []string{":7296", "7296", fmt.Sprint("127.0.0.1:", second.Port())} {
		_, err = Listen(Config{Key: ada, Addr: addr}, echo)
		mentions(t, err, "address already in use")
	}
	_, err = Listen(Config{Key: ada, Interface: "wifi9"}, echo)
	mentions(t, err, `no network interface "wifi9"; this machine has lo`)
}
