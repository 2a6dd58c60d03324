package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/keys"
	"pawnterm/protocol"
)

func (a *app) addTrustFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.trust, "trust", nil, "trust the issuer `ID:HEXKEY`, such as an arbiter (may be repeated)")
}

// trustedIssuers are those of --trust, and those of the arbiter that this device has joined.
func (a *app) trustedIssuers() (protocol.Issuers, error) {
	issuers, err := a.issuers()
	if err != nil {
		return nil, badInput(err)
	}
	given := protocol.Issuers{}
	for _, text := range a.trust {
		id, key, err := parseIssuer(text)
		if other, again := given[id]; err == nil && again && other != key {
			err = fmt.Errorf("ID %d is given twice, with different keys", id)
		}
		if err != nil {
			return nil, badInput(withHint(fmt.Errorf("--trust %s: %w", text, err),
				"Write the issuer's key_id, a colon and its public key in hex, as an arbiter lists them at /pawnshake/v1/keys."))
		}
		given[id], issuers[id] = key, key
	}
	return issuers, nil
}

func parseIssuer(text string) (protocol.KeyID, keys.Public, error) {
	number, digits, found := strings.Cut(text, ":")
	id, err := strconv.ParseUint(strings.TrimSpace(number), 10, 8)
	if !found || err != nil || protocol.KeyID(id) == protocol.SelfIssued {
		return 0, keys.Public{}, errors.New("it must start with an ID from 1 to 255 and a colon")
	}
	raw, err := protocol.ParseHex(digits)
	if err != nil {
		return 0, keys.Public{}, err
	}
	if want := len(keys.Public{}); len(raw) != want {
		return 0, keys.Public{}, fmt.Errorf("the key has %d hex digits, not %d", 2*len(raw), 2*want)
	}
	return protocol.KeyID(id), keys.Public(raw), keys.Public(raw).Check()
}
