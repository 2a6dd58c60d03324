package net

import (
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawnterm/protocol"
)

// refused reports a caller whose handshake was wrong.
func (e *Endpoint) refused(from string, cause error) {
	if e.onRefused != nil {
		e.onRefused(from, cause)
	}
}

// answerTLS completes a handshake wherever it can, even one that checkCaller will refuse:
// a TLS alert is only a number, while a connection that is closed can say why.
func (e *Endpoint) answerTLS(caller *tls.ClientHelloInfo) (*tls.Config, error) {
	config, err := e.tlsConfig(nil)
	config.ClientAuth, config.VerifyConnection = tls.RequestClientCert, nil
	if !slices.Contains(caller.SupportedProtos, alpn) {
		config.NextProtos = caller.SupportedProtos
	}
	var lacks []string
	if !slices.Contains(caller.SignatureSchemes, tls.Ed25519) {
		lacks = append(lacks, "Ed25519 signatures")
	}
	if !slices.Contains(caller.SupportedCurves, tls.X25519) {
		lacks = append(lacks, "the key exchange X25519")
	}
	if len(lacks) > 0 {
		e.refused(caller.Conn.RemoteAddr().String(), errors.New("its TLS does not offer "+strings.Join(lacks, " or ")+"; a WebSocket (--ws) needs no TLS"))
	}
	return config, err
}

func checkCaller(state tls.ConnectionState) error {
	if state.NegotiatedProtocol != alpn {
		return fmt.Errorf("the ALPN is \"%s\", and must be %q", protocol.Printable(state.NegotiatedProtocol, 40), alpn)
	}
	_, err := PeerKey(state)
	return err
}
