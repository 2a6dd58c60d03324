package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/config"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

type joinOptions struct {
	fingerprint            string
	request                api.JoinRequest
	newCode, signOut, json bool
}

func joinCommand(a *app) *cobra.Command {
	var o joinOptions
	cmd := &cobra.Command{
		Use:   "join [ADDR]",
		Short: "Enrol this device with an arbiter, and pin its key",
		Long: "Enrol this device with an arbiter, and pin its key. Without ADDR, look for one on the LAN.\n\n" +
			"A name belongs to the first device that takes it. To add another device to your account,\n" +
			"run `pawnterm join --new-code` here and `pawnterm join ADDR --code CODE` there.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.newCode || o.signOut {
				return a.manageAccount(cmd.Context(), o)
			}
			return a.join(cmd.Context(), strings.Join(args, ""), o)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.fingerprint, "fingerprint", "", "join only if the arbiter's key has the fingerprint `SHA256:…`")
	flags.StringVar(&o.request.Invite, "invite", "", "the `CODE` that the operator requires for a new account")
	flags.StringVar(&o.request.Code, "code", "", "join an existing account with a one-time `CODE`")
	flags.BoolVar(&o.newCode, "new-code", false, "make a one-time code for another device of this account")
	flags.BoolVar(&o.signOut, "sign-out-everywhere", false, "revoke every other device of this account")
	flags.BoolVar(&o.json, "json", false, "print one JSON object")
	cmd.MarkFlagsMutuallyExclusive("code", "new-code", "sign-out-everywhere")
	return cmd
}

type joinedLine struct {
	Name        string            `json:"name"`
	Address     string            `json:"address"`
	Fingerprint string            `json:"fingerprint"`
	KeyID       protocol.KeyID    `json:"key_id"`
	Key         protocol.HexBytes `json:"key"`
	Expires     string            `json:"expires"`
}

func (a *app) join(ctx context.Context, address string, o joinOptions) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	key, err := a.key()
	if err != nil {
		return err
	}
	earlier, err := a.enrolment()
	if err != nil {
		return err
	}
	if address, err = arbiterAddress(ctx, cfg, address); err != nil {
		return err
	}
	found, err := client.Identify(ctx, address, key)
	if err != nil {
		return withHint(err, "Check the address that `pawnterm arbiter serve` printed, and that it still runs.")
	}
	if err := checkArbiterKey(found.Key, o.fingerprint, earlier); err != nil {
		return err
	}
	o.request.Name = cfg.Name
	enrolment, err := client.Join(ctx, found, key, o.request)
	if err != nil {
		return err
	}
	if earlier != nil {
		// The games of an earlier arbiter still need its key to verify.
		earlier.Issuers[found.KeyID] = found.Key
		enrolment.Issuers = earlier.Issuers
	}
	if err := a.home().SaveEnrolment(enrolment); err != nil {
		return err
	}
	return a.printJoined(found, enrolment.Cert, cfg.Name, o)
}

func (a *app) printJoined(found client.Identity, cert protocol.Cert, asked string, o joinOptions) error {
	name := protocol.Printable(cert.User, protocol.MaxName)
	if cert.User != asked {
		fmt.Fprintf(a.stderr, "This device's account is %q. Under any other name it plays without the arbiter.\n", name)
	}
	if o.json {
		expires := timestamp(time.Unix(int64(cert.Expires), 0))
		return writeJSONLine(a.stdout, joinedLine{cert.User, found.Address, found.Key.Fingerprint(), found.KeyID, found.Key[:], expires})
	}
	_, err := fmt.Fprintf(a.stdout, "Joined the arbiter at %s as %s.\nIts key, now pinned, is %s\n", found.Address, name, found.Key.Fingerprint())
	if o.fingerprint == "" {
		fmt.Fprintln(a.stderr, "Compare that with the fingerprint that the operator shows.")
	}
	return err
}

// checkArbiterKey runs before a name or a code leaves this device.
func checkArbiterKey(got keys.Public, fingerprint string, earlier *config.Enrolment) error {
	digits := func(text string) string {
		text = strings.TrimSpace(text)
		return strings.TrimRight(text[strings.Index(text, ":")+1:], "=")
	}
	switch {
	case fingerprint != "" && digits(fingerprint) != digits(got.Fingerprint()):
		return withHint(fmt.Errorf("the arbiter's key is %s, not %s", got.Fingerprint(), strings.TrimSpace(fingerprint)),
			"Nothing was joined. Check the address and the fingerprint with the operator.")
	case fingerprint == "" && earlier != nil && earlier.Issuers[earlier.Cert.KeyID] != got:
		return withHint(fmt.Errorf("this device has pinned the arbiter %s, and this one is %s", earlier.Issuers[earlier.Cert.KeyID].Fingerprint(), got.Fingerprint()),
			"To change arbiters, get the new one's fingerprint from its operator and give it with --fingerprint.")
	}
	return nil
}

func arbiterAddress(ctx context.Context, cfg *config.Config, given string) (string, error) {
	if strings.TrimSpace(given) != "" {
		address, err := net.WithPort(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(given), "https://"), "/"))
		return address, badInput(err)
	}
	const giveAddress = "Give its address: `pawnterm join HOST[:PORT]`."
	if !cfg.Discovery {
		return "", badInput(withHint(errors.New("discovery is off, so no arbiter can be found"), giveAddress))
	}
	ctx, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
	defer cancel()
	discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: cfg.Listen})
	defer discovery.Close()
	var addresses []string
	discovery.BrowseAll(ctx, func(seen []net.Sighting) {
		for _, s := range seen {
			if s.Arbiter && len(s.Addrs) > 0 && !slices.ContainsFunc(s.Addrs, func(a string) bool { return slices.Contains(addresses, a) }) {
				addresses = append(addresses, s.Addrs[0])
			}
		}
	})
	switch len(addresses) {
	case 0:
		return "", withHint(errors.New("no arbiter answers on this network"), giveAddress)
	case 1:
		return addresses[0], nil
	}
	return "", withHint(fmt.Errorf("several arbiters answer: %s", strings.Join(addresses, ", ")), giveAddress)
}
