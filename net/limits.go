package net

import "time"

// DefaultPort is the UDP port that a device listens on, and dials, unless told otherwise.
const DefaultPort Port = 7296

// Limits on links. docs/network.md lists them.
const (
	maxQueuedBytes = 16 << 20 // holds every record of the longest game
	// Only so many accepted links at a time may have a backlog: more than backlogBytes queued.
	maxBacklogs  = 8
	backlogBytes = 256 << 10

	maxQueuedDatagrams = 256
	maxReasonCells     = 200
	receiveWindow      = 256 << 10

	maxInbound           = 256
	maxInboundPerAddress = 64
	maxHandshakes        = 128
	// Past this many handshakes a caller must first prove its address, so forged ones take no more room.
	maxUnprovenHandshakes = 16
)

// Limits on discovery.
const (
	maxSightings        = 512 // on one interface
	maxAddrs            = 16  // of one device
	maxPacket           = 9000
	maxChecks           = 4    // by unicast, each time that the roster is checked
	maxKnownAnswers     = 40   // in one question, which then fits a packet
	maxDoubts           = 32   // likewise
	maxRepliesPerSecond = 2000 // by unicast, on one interface
)

const (
	// A dead peer is noticed after at most keepAlive + idleTimeout.
	keepAlive   = time.Second
	idleTimeout = 4 * time.Second

	// At 400 ms each way, QUIC takes 2.4 s to repeat a lost packet, and twice that the second time.
	handshakeTimeout = 8 * time.Second
	sealTimeout      = 10 * time.Second

	// closeLinger is how long a closed link waits for the peer to read its last frames.
	closeLinger = 2 * time.Second
	// exitLinger is the same when the whole endpoint closes: somebody is waiting to quit.
	exitLinger = 500 * time.Millisecond
)

// copyDelays says how long after a frame its datagram copies leave.
var copyDelays = [...]time.Duration{2 * time.Millisecond, 5 * time.Millisecond}
