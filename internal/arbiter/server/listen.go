package server

import (
	"cmp"
	"errors"
	"fmt"
	stdnet "net"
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
	if strings.EqualFold(strings.TrimSpace(pageAddr), "off") {
		return api, nil, nil
	}
	pageHost, pagePort, portGiven, err := net.SplitListen(pageAddr)
	if err != nil {
		return nil, nil, AddressError{fmt.Errorf("--page: %w", err)}
	}
	if !portGiven {
		if pagePort = port; port != 0 {
			pagePort++
		}
	}
	if page, err = listenTCP(cmp.Or(pageHost, host), pagePort); err != nil && !portGiven {
		page, err = listenTCP(cmp.Or(pageHost, host), 0)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w\nChoose another address with --page, or --page off", err)
	}
	return api, page, nil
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
