package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawnterm/clocks"
	"pawnterm/net"
)

const (
	slowRoundTrip   = 100 * time.Millisecond
	lossWarnPercent = 5
	lossFailPercent = 30
)

// checkPeer returns a link on which the peer answers, or nil.
func checkPeer(ctx context.Context, peer string, d *net.Discovery, endpoint *net.Endpoint, p *probe) (net.Link, Finding) {
	problem := func(err error, next string) (net.Link, Finding) {
		return nil, Finding{Check: "peer", Status: Problem, Detail: printable(err), Next: next}
	}
	target, err := net.Resolve(ctx, d, peer)
	if err != nil {
		return problem(err, "Run `pawnterm doctor` on the other machine too, and use the address that it shows.")
	}
	link, err := endpoint.DialAny(ctx, target.Addrs, target.Key)
	if err != nil {
		return problem(err, dialAdvice(err, target))
	}
	name, err := p.greeting(ctx)
	if err != nil {
		return problem(err, "Check that both sides run the same version of pawnterm, and that the other one is not stopped.")
	}
	detail := fmt.Sprintf("%s answers at %s with the key %s", name, link.Addr(), link.PeerKey().Fingerprint())
	return link, Finding{Check: "peer", Status: OK, Detail: detail}
}

func dialAdvice(err error, target net.Target) string {
	_, wrongKey := errors.AsType[*net.WrongKeyError](err)
	switch {
	case wrongKey:
		return "The announcement is stale or forged. Compare fingerprints with `pawnterm id` on the other machine."
	case errors.Is(err, net.ErrNotSent):
		return orSystemSetting("Check that this machine is on the peer's network, and that its firewall or VPN lets UDP out.")
	case !errors.Is(err, net.ErrNoAnswer):
		return "Check that both machines are on the same network, and that the address is pawnterm's."
	case target.Key != nil:
		return "Its announcement arrives, so it is running. Allow that UDP port in its firewall, or let it challenge you. " +
			"If the Wi-Fi keeps its clients apart, meet at an arbiter."
	default:
		return "Check that pawnterm is running there, on that port, and that its firewall allows the port for UDP."
	}
}

// judgeLink takes the sorted round trips of the echoes that came back.
func judgeLink(trips []time.Duration, err error, jMin clocks.Millis) []Finding {
	if err != nil {
		return []Finding{{Check: "round trip", Status: Problem, Detail: "the measurement broke off: " + printable(err),
			Next: "Check that the peer is still running and connected, and try again."}}
	}
	if len(trips) == 0 {
		return []Finding{judgeLoss(0)}
	}
	fastest := trips[0]
	trip := timed("round trip", percentile(trips, 50), "(median); the fastest took "+millis(fastest))
	if percentile(trips, 50) > slowRoundTrip {
		trip.Status, trip.Next = Warning, "That is slow for a LAN. Turn off any VPN, pause downloads, or choose a time control with an increment."
	}
	spread := percentile(trips, 95) - fastest
	jitter := timed("jitter", spread, "(95th percentile less the fastest)")
	// Games forgive two round trips when that is more than j_min_ms.
	if advice := allowanceAdvice(spread, jMin); advice != "" && spread > 2*fastest {
		jitter.Status, jitter.Next = Warning, advice+", or use a cable."
	}
	return []Finding{trip, jitter, judgeLoss(len(trips))}
}

func judgeLoss(answered int) Finding {
	percent := float64(echoes-answered) * 100 / echoes
	f := Finding{Check: "loss", Status: OK, Percent: &percent}
	f.Detail = fmt.Sprintf("%.0f%% (%d of %d echoes came back)", percent, answered, echoes)
	switch {
	case percent >= lossFailPercent:
		f.Status, f.Next = Problem, "Games would stall and be suspended. Use a cable or another network."
	case percent >= lossWarnPercent:
		f.Status, f.Next = Warning, "Extra copies of each move hide most of this. For fast games, move closer to the access point or use a cable."
	}
	return f
}
