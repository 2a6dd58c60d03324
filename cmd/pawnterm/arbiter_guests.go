package main

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/crypto/ssh"

	"pawnterm/internal/arbiter/server"
	"pawnterm/internal/config"
	"pawnterm/internal/device/guest"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/ui"
	sshfront "pawnterm/ui/ssh"
	"pawnterm/ui/web"
)

const (
	// sshPortDistance puts ssh on the port after the page's.
	sshPortDistance = 2
	// mostSeats keeps the guests' own connections within the arbiter's limit for one address.
	mostSeats = 400
)

type guestFlags struct {
	guests bool
	ssh    string
	seats  int
}

func (f *guestFlags) addGuestFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&f.guests, "guests", false, "let people play by ssh or in a browser, with nothing installed")
	flags.StringVar(&f.ssh, "ssh", "", "take guests' ssh at `ADDR`, or off (default: the API's host and its port plus 2)")
	flags.IntVar(&f.seats, "max-guests", guest.DefaultLimits().Seats, "seat at most `N` guests at once")
}

func (f *guestFlags) checkGuestFlags(cmd *cobra.Command) error {
	switch {
	case !f.guests && (cmd.Flags().Changed("ssh") || cmd.Flags().Changed("max-guests")):
		return errors.New("--ssh and --max-guests need --guests")
	case f.seats < 1 || f.seats > mostSeats:
		return fmt.Errorf("--max-guests is %d, and must be from 1 to %d", f.seats, mostSeats)
	}
	return nil
}

// listenForSSH returns nil if there is to be no ssh.
func (f *guestFlags) listenForSSH(setup server.Config, apiAddr string) (stdnet.Listener, error) {
	if !f.guests {
		return nil, nil
	}
	_, apiPort, _, _ := net.SplitListen(apiAddr) // the API listens there already
	sshListener, err := server.ListenBeside(setup.API, apiPort != 0, sshPortDistance, "--ssh", f.ssh)
	if err == nil && sshListener == nil && setup.Page == nil {
		err = badInput(errors.New("with --ssh off and --page off, a guest has no way in"))
	}
	return sshListener, err
}

// guestAddresses is what --guests adds to the line that `arbiter serve` prints.
type guestAddresses struct {
	SSH            string `json:"ssh,omitempty"`
	SSHFingerprint string `json:"ssh_fingerprint,omitempty"`
	Play           string `json:"play,omitempty"`
}

func (g guestAddresses) sshCommand() string {
	host, port, err := stdnet.SplitHostPort(g.SSH)
	if err != nil {
		return ""
	}
	return "ssh -p " + port + " NAME@" + host
}

func (g guestAddresses) text() (lines string) {
	if g.SSH != "" {
		lines += fmt.Sprintf("By ssh:     %s (host key %s)\n", g.sshCommand(), g.SSHFingerprint)
	}
	if g.Play != "" {
		lines += "By phone:   " + g.Play + "\n"
	}
	return lines
}

// hostGuests opens the arbiter to guests until stop is called. sshListener may be nil.
func hostGuests(arbiter *server.Server, setup server.Config, sshListener stdnet.Listener, seats int) (at guestAddresses, stop func(), err error) {
	limits := guest.DefaultLimits()
	limits.Seats = seats
	host, err := guest.Open(guest.Config{Arbiter: arbiter, Dir: filepath.Join(setup.Dir, "guests"), Limits: limits, Log: setup.Log})
	if err != nil {
		return at, nil, err
	}
	page := strings.TrimSuffix(arbiter.PageAddress(), "/")
	if page != "" {
		at.Play = page + view.PlayPath
	}
	ctx, stopSSH := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	front := sshfront.Config{
		Host: host, HostKey: keys.FromSeed(arbiter.Secret("ssh host key")).Ed25519(), Limits: sshfront.DefaultLimits(), Log: setup.Log,
		Options: func(visit view.Visit, terminal string) ui.Options {
			// A guest gets nothing of the operator's settings, and no engine to review with.
			options := screenOptions(config.Default(), terminal)
			options.Guest = true
			options.Collection = collection{
				read:    func(read func(*store.Store) error) error { return host.ReadGames(visit, read) },
				issuers: func() (protocol.Issuers, error) { return arbiter.Issuers(), nil },
			}
			if page != "" {
				options.Downloads = page + string(visit.Downloads())
			}
			return options
		},
	}
	if sshListener != nil {
		hostKey, _ := ssh.NewPublicKey(front.HostKey.Public()) // it takes any Ed25519 key
		at.SSH, at.SSHFingerprint = net.Reachable(sshListener.Addr().String(), ""), ssh.FingerprintSHA256(hostKey)
		serving.Go(func() {
			if err := sshfront.Serve(ctx, sshListener, front); err != nil {
				setup.Log.Error("guests can no longer come by ssh", "err", err)
			}
		})
	}
	arbiter.OpenToGuests(server.GuestDoors{SSH: at.sshCommand(), Pages: map[string]http.Handler{
		guest.DownloadsPath: host.Downloads(),
		view.PlayPath:       web.New(host, setup.Log),
	}})
	return at, func() {
		stopSSH()
		host.Close()
		serving.Wait()
	}, nil
}
