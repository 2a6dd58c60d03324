package server

import (
	"cmp"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"strconv"
	"strings"

	"pawnterm/net"
)

// An AddressError is an address or an interface that can't be used as it was given.
type AddressError struct{ error }

// Listen keeps the page to the API's host unless told otherwise, and has none for "off".
// The API takes no other port than the one asked for, since devices remember it.
func Listen(apiAddr, onInterface, pageAddr string) (api, page stdnet.Listener, err error) {
	host, port, _, err := net.SplitListen(apiAddr)
	if err == nil && host == "" && onInterface != "" {
		host, err = addressOfInterface(onInterface)
	}
	if err != nil {
		return nil, nil, AddressError{err}
	}
	if api, err = listenTCP(host, port); err != nil {
		return nil, nil, fmt.Errorf("%w\nStop what holds that port, or choose another with --listen", err)
	}
	page, err = ListenBeside(api, port != 0, 1, "--page", pageAddr)
	return api, page, err
}

// ListenBeside listens where a flag says, or nowhere for "off". What the flag leaves open is
// the API's host, and a free port: the one that far past the API's, if that was chosen.
func ListenBeside(api stdnet.Listener, portChosen bool, distance net.Port, flag, addr string) (stdnet.Listener, error) {
	if strings.EqualFold(strings.TrimSpace(addr), "off") {
		return nil, nil
	}
	host, port, portGiven, err := net.SplitListen(addr)
	if err != nil {
		return nil, AddressError{fmt.Errorf("%s: %w", flag, err)}
	}
	beside := netip.MustParseAddrPort(api.Addr().String())
	if !beside.Addr().IsUnspecified() {
		host = cmp.Or(host, beside.Addr().String())
	}
	if !portGiven {
		if port = 0; portChosen {
			port = beside.Port() + distance
		}
	}
	listener, err := listenTCP(host, port)
	if err != nil && !portGiven {
		listener, err = listenTCP(host, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nChoose another address with %s, or %[2]s off", err, flag)
	}
	return listener, nil
}

// ownAddress is where this process reaches its own listener.
func ownAddress(listener stdnet.Listener) string {
	addr := netip.MustParseAddrPort(listener.Addr().String())
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), addr.Port())
	}
	return addr.String()
}

func listenTCP(host string, port net.Port) (stdnet.Listener, error) {
	return stdnet.Listen("tcp", stdnet.JoinHostPort(host, strconv.Itoa(int(port))))
}

func addressOfInterface(name string) (string, error) {
	all, err := net.Interfaces()
	for _, candidate := range all {
		if addrs := candidate.Usable(net.DiscoveryConfig{Interface: name}); len(addrs) > 0 {
			return addrs[0].String(), nil
		}
	}
	return "", errors.Join(fmt.Errorf("no interface %q is up with an address\n`pawnterm doctor` lists them", name), err)
}
