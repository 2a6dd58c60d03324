package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/config"
	"pawnterm/net"
	"pawnterm/protocol"
)

type joinOptions struct {
	fingerprint      string
	request          api.JoinRequest
	newCode, signOut bool
}

func joinCommand(a *app) *cobra.Command {
	var o joinOptions
	cmd := a.withJSON("print one JSON object", &cobra.Command{
		Use:   "join [ADDR]",
		Short: "Enrol this device with an arbiter, and pin its key",
		Long: "Enrol this device with an arbiter, and pin its key. Without ADDR, look for one on the LAN.\n\n" +
			"A name belongs to the first device that takes it. To add another device to your account,\n" +
			"run `pawnterm join --new-code` here and `pawnterm join ADDR --code CODE` there.\n" +
			"On a device that has joined, `pawnterm join --name NEW` renames the account.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.newCode && o.signOut || (o.newCode || o.signOut) && a.given("code") {
				return usageError(cmd, errors.New("--code, --new-code and --sign-out-everywhere exclude each other"))
			}
			if o.newCode || o.signOut {
				return a.manageAccount(cmd.Context(), o)
			}
			o.request.Rename = a.given("name")
			return a.join(cmd.Context(), strings.Join(args, ""), o)
		},
	})
	flags := cmd.Flags()
	flags.StringVar(&o.fingerprint, "fingerprint", "", "join only if the arbiter's key has the fingerprint `SHA256:…`")
	flags.StringVar(&o.request.Invite, "invite", "", "the `CODE` that the operator requires for a new account")
	flags.StringVar(&o.request.Code, "code", "", "join an existing account with a one-time `CODE`")
	flags.BoolVar(&o.newCode, "new-code", false, "make a one-time code for another device of this account")
	flags.BoolVar(&o.signOut, "sign-out-everywhere", false, "revoke every other device of this account")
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
	d, err := a.device()
	if err != nil {
		return err
	}
	cfg, earlier := d.settings, d.enrolment
	if address == "" && o.request.Rename && earlier != nil {
		address = earlier.Address
	}
	if address, err = arbiterAddress(ctx, cfg, address); err != nil {
		return err
	}
	o.request.Name = cfg.Name
	enrolment, err := client.Enrol(ctx, a.home(), d.key, address, o.fingerprint, o.request)
	if err != nil {
		return err
	}
	if name := enrolment.Cert.User; earlier != nil && earlier.Arbiter() == enrolment.Arbiter() && earlier.Cert.User != name {
		fmt.Fprintf(a.stderr, "The account %q is now %q.\n", earlier.Cert.User, name)
		if setting := a.unflagged.Name; setting != "" && setting != name {
			fmt.Fprintf(a.stderr, "Your settings still say %q. Change the name there too, or this device plays without the arbiter.\n", setting)
		}
	}
	return a.printJoined(enrolment, cfg.Name, o)
}

const whatIsShared = `It sees your name and when you are online, and gets every game that you play with
another of its members, also offline ones. It never gets solo games, games with
anyone else, or games from before you joined. Its page shows your rating,
and a game only if both players chose --public.
`

func (a *app) printJoined(e *config.Enrolment, asked string, o joinOptions) error {
	cert, key := e.Cert, e.Arbiter()
	name := protocol.Printable(cert.User, protocol.MaxName)
	if cert.User != asked {
		fmt.Fprintf(a.stderr, "This device's account is %q. Under any other name it plays without the arbiter.\n", name)
	}
	if a.json {
		fmt.Fprint(a.stderr, "Joined the arbiter.\n", whatIsShared)
		return writeJSONLine(a.stdout, joinedLine{cert.User, e.Address, key.Fingerprint(), cert.KeyID, key[:], timestamp(cert.Expires.Time())})
	}
	_, err := fmt.Fprintf(a.stdout, "Joined the arbiter at %s as %s.\nIts key, now pinned, is %s\n%s", e.Address, name, key.Fingerprint(), whatIsShared)
	if o.fingerprint == "" {
		fmt.Fprintln(a.stderr, "Compare that with the fingerprint that the operator shows.")
	}
	return err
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
	discovery := net.NewDiscovery(net.DiscoveryConfig{Interface: cfg.Interface, Listen: cfg.Listen})
	defer discovery.Close()
	address, err := client.Discover(ctx, discovery.BrowseAll)
	if err != nil {
		return "", withHint(err, giveAddress)
	}
	return address, nil
}
