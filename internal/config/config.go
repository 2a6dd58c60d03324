// Package config holds what a device keeps besides its games: the settings, the
// key and the enrolment with an arbiter.
package config

import (
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Config is every setting. config.toml.example describes them.
type Config struct {
	Name      string // "" until someone chooses one; see LoginName
	Listen    string // "" is the usual port, or any free one if that is taken
	Interface string
	Discovery bool
	Time      protocol.TimeControl
	Color     protocol.ColorChoice
	Public    bool
	Engine    string
	MoveTime  time.Duration // 0 lets an engine manage its own clock
	SlowLink  clocks.Millis // 0 leaves the lag account as the time control has it
	UI        UI
	Themes    map[string]Theme

	overrides []override
}

// Default is the configuration of a device with no file, environment or flags.
func Default() *Config {
	return &Config{
		Discovery: true,
		Time:      protocol.TimeControl{Initial: 300 * clocks.Second, Increment: 3 * clocks.Second},
		UI:        UI{Theme: BuiltinThemes()[0], Bell: true, Chat: true, Mouse: true},
	}
}

// general lists the settings outside any table. These alone can also come from
// the environment and from flags.
func (c *Config) general() settings {
	return settings{
		"name":      checked(&c.Name, checkName),
		"listen":    checked(&c.Listen, checkListen),
		"interface": text(&c.Interface),
		"discovery": boolean(&c.Discovery),
		"time":      parsed(&c.Time, protocol.ParseTimeControl),
		"color": oneOf(&c.Color, map[string]protocol.ColorChoice{
			"random": protocol.ColorRandom, "white": protocol.ColorWhite, "black": protocol.ColorBlack,
		}),
		"public":       boolean(&c.Public),
		"engine":       text(&c.Engine),
		"move_time":    duration(&c.MoveTime, time.Hour),
		"slow_link_ms": integer(&c.SlowLink, 1, 60*clocks.Second),
	}
}

// Set gives a general setting, such as "move_time", the value that a person typed.
func (c *Config) Set(name, value string) error {
	set, err := c.general().find(name)
	if err != nil {
		return err
	}
	return set(strings.TrimSpace(value))
}

// ReadEnvironment applies PAWNTERM_NAME, PAWNTERM_MOVE_TIME and so on. An empty
// variable counts as unset.
func (c *Config) ReadEnvironment(getenv func(string) string) error {
	for _, name := range slices.Sorted(maps.Keys(c.general())) {
		variable := "PAWNTERM_" + strings.ToUpper(name)
		value := getenv(variable)
		if value == "" {
			continue
		}
		if err := c.Set(name, value); err != nil {
			return fmt.Errorf("%s: %w", variable, err)
		}
	}
	return nil
}

// LoginName is the name of a player who chose none.
func LoginName() string {
	if account, err := user.Current(); err == nil {
		// Windows writes DOMAIN\name.
		name := account.Username[strings.LastIndexByte(account.Username, '\\')+1:]
		if protocol.CheckName(name) == nil {
			return name
		}
	}
	return "player"
}

func checkName(name string) error {
	if name == "" {
		return nil
	}
	return protocol.CheckName(name)
}

func checkListen(addr string) error {
	if _, err := netip.ParseAddr(strings.Trim(addr, "[]")); err == nil || addr == "" {
		return nil
	}
	_, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return fmt.Errorf("%q is not an address; write an IP address, HOST:PORT or :PORT, such as :7296", addr)
	}
	return nil
}
