// Package doctor finds out why a connection fails or a game stutters, and says what to do next.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/store"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// A Status grades a finding.
type Status string

// The grades. A warning leaves play possible.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning"
	Problem Status = "problem"
)

// A Finding is the result of one check. Its text is printable.
type Finding struct {
	Check   string   `json:"check"`
	Status  Status   `json:"status"`
	Detail  string   `json:"detail"`
	Next    string   `json:"next,omitempty"` // what to do about a warning or a problem
	Millis  *float64 `json:"ms,omitempty"`
	Percent *float64 `json:"percent,omitempty"`
}

// Options describe the device as it would play.
type Options struct {
	Key       *keys.Private
	Cert      protocol.Cert
	Listen    string
	Interface string
	Discovery bool
	Dir       string        // where the games are kept
	JMin      clocks.Millis // the transit time that the device's games forgive
	Peer      string        // a name on the LAN or host[:port]; "" checks only this machine

	// Progress, unless it is nil, is called after each stored game with the number of them all.
	Progress func(games int)
}

func (o Options) scope() net.DiscoveryConfig {
	return net.DiscoveryConfig{Interface: o.Interface, Listen: o.Listen}
}

// multicasts is false for a device that is meant to stay unseen, or on its own machine.
func (o Options) multicasts() bool { return o.Discovery && !net.IsLoopback(o.Listen) }

// Run makes every check, and reports each finding as soon as it is known.
func Run(ctx context.Context, o Options, report func(Finding)) {
	usable, finding := checkInterfaces(o)
	report(finding)
	probe := newProbe(o.Cert)
	endpoint, finding := checkPort(o, probe)
	report(finding)
	if endpoint != nil {
		defer endpoint.Close()
	}
	report(checkDisk(o))
	report(checkDatabase(o))
	if err := ledger.Check(o.Dir); err != nil {
		report(damage("ledger", err))
	}
	report(checkMulticast(ctx, o, usable))

	var discovery *net.Discovery
	var present []net.Sighting
	if o.multicasts() {
		discovery = net.NewDiscovery(o.scope())
		defer discovery.Close()
		present = discovery.Survey(ctx, net.SurveyWait)
		report(judgeSightings(present, usable, discovery.Err()))
	}
	if o.Peer == "" || endpoint == nil {
		return
	}
	link, finding := checkPeer(ctx, o.Peer, discovery, endpoint, probe)
	report(finding)
	if link == nil {
		return
	}
	defer link.Close("the check is over")
	if discovery != nil && !slices.ContainsFunc(present, func(s net.Sighting) bool { return s.Key == link.PeerKey() }) {
		report(Finding{Check: "announcement", Status: Warning, Detail: "the peer answers, but its announcement does not arrive here",
			Next: "Either it has discovery off or the network drops multicast. Play by address: pawnterm play " + link.Addr()})
	}
	trips, err := probe.measure(ctx, link)
	for _, finding := range judgeLink(trips, err, o.JMin) {
		report(finding)
	}
}

func checkDatabase(o Options) Finding {
	games, err := store.Check(o.Dir, o.Progress)
	if err != nil {
		return damage("database", err)
	}
	return Finding{Check: "database", Status: OK, Detail: fmt.Sprintf("sound; games verified: %d", games)}
}

// damage takes an error whose second line is the next step.
func damage(check string, err error) Finding {
	cause, next, _ := strings.Cut(err.Error(), "\n")
	return Finding{Check: check, Status: Problem, Detail: printable(errors.New(cause)), Next: printable(errors.New(next))}
}

// timed starts a finding that has a duration for its figure.
func timed(check string, d time.Duration, detail string) Finding {
	return Finding{Check: check, Status: OK, Detail: millis(d) + " " + detail, Millis: new(float64(d.Microseconds()) / 1000)}
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

// percentile takes sorted durations, at least one.
func percentile(sorted []time.Duration, p int) time.Duration { return sorted[(len(sorted)-1)*p/100] }

// allowanceAdvice is the next step when delays of that size exceed jMin, and otherwise "".
func allowanceAdvice(delay time.Duration, jMin clocks.Millis) string {
	if delay.Milliseconds() <= int64(jMin) {
		return ""
	}
	enough := (delay.Milliseconds()*3/2 + 9) / 10 * 10
	return fmt.Sprintf("Delays over %d ms use up a game's pause budget. Set j_min_ms = %d under [profile] in config.toml", jMin, enough)
}

// orSystemSetting puts the system's own likely reason for silence before the next step.
func orSystemSetting(next string) string { return strings.TrimSpace(net.SilenceHint() + " " + next) }

func printable(err error) string { return protocol.Printable(err.Error(), 1000) }
