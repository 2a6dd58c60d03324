package server

import (
	"time"

	"golang.org/x/time/rate"

	"pawnterm/internal/arbiter/api"
)

const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	maxHeaderBytes = 8 << 10
	maxSmallBody   = 4 << 10
	// So many connections past the limits may wait for their 429.
	maxSurplus, maxSurplusPerAddress = 256, 16
)

// Rate allows Burst at once, and PerSecond in the long run.
type Rate struct {
	PerSecond rate.Limit
	Burst     int
}

func (r Rate) limiter() *rate.Limiter { return rate.NewLimiter(r.PerSecond, r.Burst) }

// Limits bound what others can make the arbiter do. docs/arbiter.md lists them.
// Those by address, but for FailedJoins, do not hold for the arbiter's own machine.
type Limits struct {
	Connections, PageConnections, ConnectionsPerAddress int
	SessionsPerDevice, RelaysPerDevice                  int
	// Games are those in memory; GamesPerAccount those under way.
	Games, GamesPerAccount int
	// Bodies is how many anchors and reports may be read at once.
	Bodies, BodiesPerDevice int
	BodyBytes               int64
	// RequestTime is how long a request may take to arrive, body and all.
	RequestTime time.Duration

	RequestsPerAddress, RequestsPerDevice Rate
	NewAccounts, FailedJoins              Rate // by address
	GamesOpened                           Rate // by account
	// Messages and RelayBytes slow a connection down instead of refusing.
	Messages, RelayBytes Rate
}

// DefaultLimits leave room for a large hall behind one address.
func DefaultLimits() Limits {
	return Limits{
		Connections: 16384, PageConnections: 2048, ConnectionsPerAddress: 1024,
		SessionsPerDevice: 16, RelaysPerDevice: 64,
		Games: 20000, GamesPerAccount: 32,
		Bodies: 256, BodiesPerDevice: 4, BodyBytes: api.MaxToArbiter, RequestTime: requestTimeout,
		RequestsPerAddress: Rate{500, 2000},
		RequestsPerDevice:  Rate{20, 200},
		NewAccounts:        Rate{0.5, 500},
		FailedJoins:        Rate{0.2, 20},
		GamesOpened:        Rate{1, 2000},
		Messages:           Rate{500, 5000},
		RelayBytes:         Rate{256 << 10, 4 << 20},
	}
}
