package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	stdnet "net"
	"os"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/ui/widget"
)

// maxCertFile leaves room for the longest certificate as spaced hex in UTF-16.
const maxCertFile = 16 << 10

// certify applies --trust and --cert.
func (f *playFlags) certify(a *app, p *plan) error {
	issuers, err := a.trustedIssuers()
	if err != nil {
		return err
	}
	for id, key := range p.Device.Issuers {
		if issuers[id] != key { // the arbiter's own records would no longer verify
			return badInput(withHint(fmt.Errorf("--trust: ID %d is that of the arbiter which this device has joined", id), "Test with another --home."))
		}
	}
	if p.Device.Issuers = issuers; f.cert == "" {
		return nil
	}
	cert, err := readCert(f.cert, p.Device.Key.Public(), issuers)
	if err != nil {
		return err
	}
	if a.given("name") && cert.User != p.Device.Cert.User {
		return badInput(fmt.Errorf("--cert: the certificate is for the name %s, so leave out --name", protocol.Printable(cert.User, protocol.MaxName)))
	}
	if cert != p.Device.Cert {
		p.Device.Cert, p.Arbiter = cert, nil
	}
	p.resumeCommand += " --cert " + f.cert
	return nil
}

// readCert reads the file of --cert: the certificate's bytes, or their hex. It must be
// for device and, if its issuer is among those trusted, bear that issuer's signature.
func readCert(path string, device keys.Public, issuers protocol.Issuers) (protocol.Cert, error) {
	cert, err := parseCertFile(path)
	if err != nil {
		return cert, badInput(fmt.Errorf("--cert %s: %w", path, err))
	}
	if cert.Device != device {
		return cert, badInput(withHint(fmt.Errorf("--cert %s: it is for the key %x, and this device has %x", path, cert.Device[:], device[:]),
			"Have your server certify this device's key, which `pawnterm id --json` gives as public_key."))
	}
	if err := issuers.Verify(cert); errors.Is(err, protocol.ErrSignature) {
		return cert, badInput(fmt.Errorf("--cert %s: %w", path, err))
	}
	return cert, nil
}

func parseCertFile(path string) (protocol.Cert, error) {
	file, err := os.Open(path)
	if err != nil {
		return protocol.Cert{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxCertFile+1))
	switch {
	case err != nil:
		return protocol.Cert{}, err
	case len(data) > maxCertFile:
		return protocol.Cert{}, fmt.Errorf("it is over %d KiB, and so no certificate", maxCertFile>>10)
	case !bytes.HasPrefix(data, []byte("PSCERT")):
		if data, err = protocol.Text(data); err == nil {
			data, err = parseMessageHex(string(data))
		}
		if err != nil {
			return protocol.Cert{}, fmt.Errorf("it holds neither a Pawnshake certificate nor the hex of one: %w", err)
		}
	}
	return protocol.ParseCert(data)
}

// printWebSocket shows the address of --ws, also as a QR code.
func printWebSocket(w io.Writer, url string) {
	paper := lipgloss.NewStyle().Foreground(lipgloss.BrightWhite).Background(lipgloss.Black)
	fmt.Fprintf(styled(w), "Apps connect to %s. The link is not encrypted.\n%s\n", url, paper.Render(strings.Join(widget.QRCode(url, false), "\n")))
}

// sameWebSocket is the --ws that listens at url again, whichever port the setting left open.
func sameWebSocket(setting, url string) string {
	host, _, _, _ := net.SplitListen(setting) // it has been listened on
	return stdnet.JoinHostPort(host, url[strings.LastIndex(url, ":")+1:])
}
