package net

import (
	"context"
	"crypto/tls"
	"fmt"
	stdnet "net"

	"pawnterm/keys"
)

// Seal runs mutual TLS over conn, so that whoever relays it can neither read nor change the frames.
// addr becomes the link's Addr. Exactly one end has dialed set. A nil want takes any device. ctx bounds
// only the handshake. Seal owns conn, also when it fails, and relies on it to notice a dead peer.
func Seal(ctx context.Context, conn stdnet.Conn, addr string, key *keys.Private, dialed bool, want *keys.Public, h Handler) (Link, error) {
	sealed, peer, err := handshakeTLS(ctx, conn, key, dialed, want)
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("seal the link: %w", err)
	}
	// Closing conn, not sealed, skips TLS's own goodbye, which can block.
	link := newStream(plainCarrier{sealed, sealed, func() { _ = conn.Close() }}, lengthPrefixed{}, peer, dialed)
	link.addr = addr
	go link.serve(h)
	return link, nil
}

func handshakeTLS(ctx context.Context, conn stdnet.Conn, key *keys.Private, dialed bool, want *keys.Public) (*tls.Conn, keys.Public, error) {
	own, err := wrapKey(key)
	if err != nil {
		return nil, keys.Public{}, err
	}
	role := tls.Server
	if dialed {
		role = tls.Client
	}
	sealed := role(conn, mutualTLS(own, want))
	ctx, cancel := context.WithTimeout(ctx, sealTimeout)
	defer cancel()
	if err := sealed.HandshakeContext(ctx); err != nil {
		return nil, keys.Public{}, err
	}
	peer, err := PeerKey(sealed.ConnectionState())
	return sealed, peer, err
}

// Pair joins devices a and b in memory, as if a had dialed, and returns a's link and b's.
func Pair(a, b keys.Public, ha, hb Handler) (Link, Link) {
	end := func(conn stdnet.Conn, peer keys.Public, dialed bool, h Handler) Link {
		link := newStream(plainCarrier{conn, conn, func() { _ = conn.Close() }}, lengthPrefixed{}, peer, dialed)
		go link.serve(h)
		return link
	}
	connA, connB := stdnet.Pipe()
	return end(connA, b, true, ha), end(connB, a, false, hb)
}
