package server

import (
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/bulkhead"
)

const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	maxHeaderBytes = 8 << 10
	maxSmallBody   = 4 << 10
	// So many connections past the limits may wait for their 429.
	maxSurplus, maxSurplusPerAddress = 256, 16
)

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

	RequestsPerAddress, RequestsPerDevice bulkhead.Rate
	NewAccounts, FailedJoins              bulkhead.Rate // by address
	GamesOpened                           bulkhead.Rate // by account
	// Messages and RelayBytes slow a connection down instead of refusing.
	Messages, RelayBytes bulkhead.Rate
}

// DefaultLimits leave room for a large hall behind one address.
func DefaultLimits() Limits {
	return Limits{
		Connections: 16384, PageConnections: 2048, ConnectionsPerAddress: 1024,
		SessionsPerDevice: 16, RelaysPerDevice: 64,
		Games: 20000, GamesPerAccount: 32,
		Bodies: 256, BodiesPerDevice: 4, BodyBytes: api.MaxToArbiter, RequestTime: requestTimeout,
		RequestsPerAddress: bulkhead.Rate{PerSecond: 500, Burst: 2000},
		RequestsPerDevice:  bulkhead.Rate{PerSecond: 20, Burst: 200},
		NewAccounts:        bulkhead.Rate{PerSecond: 0.5, Burst: 500},
		FailedJoins:        bulkhead.Rate{PerSecond: 0.2, Burst: 20},
		GamesOpened:        bulkhead.Rate{PerSecond: 1, Burst: 2000},
		Messages:           bulkhead.Rate{PerSecond: 500, Burst: 5000},
		RelayBytes:         bulkhead.Rate{PerSecond: 256 << 10, Burst: 4 << 20},
	}
}
