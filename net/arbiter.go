package net

import (
	"crypto/tls"
	stdnet "net"
	"strconv"

	"pawnterm/keys"
)

// ArbiterTLS is either end's TLS for the arbiter's HTTP API: that of a link,
// with device keys in place of an authority. A nil want takes any key.
func ArbiterTLS(key *keys.Private, want *keys.Public) (*tls.Config, error) {
	own, err := wrapKey(key)
	if err != nil {
		return nil, err
	}
	config := mutualTLS(own, want)
	config.NextProtos, config.CurvePreferences = []string{"http/1.1"}, nil
	return config, nil
}

// PeerKey is the key that the other end of a TLS connection proved it holds.
func PeerKey(state tls.ConnectionState) (keys.Public, error) { return deviceKey(state) }

// SplitListen reads a listen setting, and says whether it names its port.
func SplitListen(text string) (host string, port Port, portGiven bool, err error) {
	addr, err := parseListen(text)
	return addr.host, addr.port, addr.portGiven, err
}

// WithPort turns an address as a person wrote it into host:port.
func WithPort(text string) (string, error) {
	addr, err := parseHostPort(text)
	return stdnet.JoinHostPort(addr.host, strconv.Itoa(int(addr.port))), err
}
