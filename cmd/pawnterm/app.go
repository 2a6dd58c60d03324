package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pawnterm/internal/config"
	"pawnterm/internal/store"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// app is what the commands share. Each part is opened on first use, so that a
// command neither waits for nor creates what it does not need.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	config      func() (*config.Config, error)    // flags over the environment over the file
	key         func() (*keys.Private, error)     // made on first use
	enrolment   func() (*config.Enrolment, error) // nil without an arbiter
	store       func() (*store.Store, error)      // closed when the command returns
	storeToRead func() (*store.Store, error)      // opens on a full or read-only disk too

	cmd       *cobra.Command // the one that runs
	unflagged config.Config  // the settings without the flags, once config has been called
	closers   []func() error // called when the command returns

	// The flags that several commands have.
	homeFlag, configFlag, level string
	noDiscovery, json           bool
	trust, engineOptions        []string
}

func newApp() *app {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	a.config = sync.OnceValues(a.loadConfig)
	a.key = sync.OnceValues(func() (*keys.Private, error) { return store.LoadKey(a.home()) })
	a.enrolment = sync.OnceValues(func() (*config.Enrolment, error) { return a.home().LoadEnrolment() })
	a.store, a.storeToRead = a.lazyStore(store.Open), a.lazyStore(store.OpenToRead)
	return a
}

func (a *app) lazyStore(open func(dir string) (*store.Store, error)) func() (*store.Store, error) {
	return sync.OnceValues(func() (*store.Store, error) {
		games, err := open(a.home().Dir)
		if err == nil {
			a.closers = append(a.closers, games.Close)
		}
		return games, err
	})
}

func (a *app) close() (err error) {
	for _, closer := range a.closers {
		err = errors.Join(err, closer())
	}
	return err
}

// given reports whether any of these flags is on the command line.
func (a *app) given(flags ...string) bool { return slices.ContainsFunc(flags, a.cmd.Flags().Changed) }

func (a *app) home() config.Home {
	return config.FindHome(cmp.Or(a.homeFlag, os.Getenv("PAWNTERM_HOME")))
}

func (a *app) chosenConfigFile() string { return cmp.Or(a.configFlag, os.Getenv("PAWNTERM_CONFIG")) }

func (a *app) configFile() string { return cmp.Or(a.chosenConfigFile(), a.home().ConfigFile) }

func (a *app) loadConfig() (*config.Config, error) {
	cfg, err := config.Load(a.configFile())
	if errors.Is(err, fs.ErrNotExist) {
		if a.chosenConfigFile() != "" {
			return nil, badInput(withHint(err, "Check the path in --config or PAWNTERM_CONFIG."))
		}
		cfg, err = config.Default(), nil
	}
	if err != nil {
		return nil, badInput(err)
	}
	err = cfg.ReadEnvironment(os.Getenv)
	a.unflagged = *cfg
	if err := errors.Join(err, a.applyFlags(cfg)); err != nil {
		return nil, badInput(err)
	}
	if !a.given("name") || cfg.Name == "" {
		cfg.Name, err = a.chooseName(cfg.Name)
	}
	return cfg, err
}

func (a *app) applyFlags(cfg *config.Config) (err error) {
	a.cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, setting := range flag.Annotations[settingAnnotation] {
			if cause := cfg.Set(setting, flag.Value.String()); cause != nil {
				err = errors.Join(err, fmt.Errorf("--%s: %w", flag.Name, cause))
			}
		}
	})
	if a.given("no-discovery") {
		cfg.Discovery = !a.noDiscovery
	}
	return err
}

// chooseName falls back on the arbiter's name for this device or, without one, on the name chosen in the lobby.
func (a *app) chooseName(setting string) (string, error) {
	enrolment, err := a.enrolment()
	switch chosen := a.home().LoadLobby().Name.Or(setting); {
	case enrolment != nil:
		return cmp.Or(setting, enrolment.Cert.User), nil
	case protocol.CheckName(chosen) == nil:
		return chosen, nil
	case setting != "":
		return setting, nil
	}
	return config.LoginName(), err
}

// device is who plays from this home.
type device struct {
	settings  *config.Config
	key       *keys.Private
	enrolment *config.Enrolment // nil without an arbiter
}

func (a *app) device() (d device, err error) {
	if d.settings, err = a.config(); err != nil {
		return d, err
	}
	if d.key, err = a.key(); err != nil {
		return d, err
	}
	d.enrolment, err = a.enrolment()
	return d, err
}

// certified reports whether the arbiter's certificate is for this key and name.
func (d device) certified() bool {
	return d.enrolment != nil && d.enrolment.Cert.User == d.settings.Name && d.enrolment.Cert.Device == d.key.Public()
}

func (d device) certificate() protocol.Cert {
	if d.certified() {
		return d.enrolment.Cert
	}
	return protocol.SelfIssue(d.key, d.settings.Name, protocol.UnixSecondsOf(time.Now()))
}

// issuers are the pinned keys, in a map that the caller may add to.
func (a *app) issuers() (protocol.Issuers, error) {
	issuers := protocol.Issuers{}
	enrolment, err := a.enrolment()
	if enrolment != nil {
		maps.Copy(issuers, enrolment.Issuers)
	}
	return issuers, err
}
