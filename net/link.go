// Package net carries frames between devices and finds devices on the LAN.
// It hands out frames and sightings, and no QUIC or DNS types.
package net

import "pawnterm/keys"

// A Link is an ordered, authenticated stream of frames to one device.
// Its methods are safe for concurrent use, also from a Handler, and never block.
type Link interface {
	// PeerKey is the device key that the other end proved it holds.
	PeerKey() keys.Public
	// Addr is where the peer can be dialed (host:port, a ws:// address, or what Seal was given), or "" for nowhere.
	Addr() string
	// Dialed reports whether this end opened the link.
	Dialed() bool
	// Send queues copies of the frames, in order. A full queue closes the link.
	Send(frames ...[]byte)
	// SendCopies sends a frame again outside the order, 2 and 5 ms from now, to hide loss.
	// It does nothing on a link without datagrams.
	SendCopies(frame []byte)
	// SendUnordered sends a frame once, now, outside the order and with no retransmission.
	// It does nothing on a link without datagrams.
	SendUnordered(frame []byte)
	// Close sends what is queued, tells the peer the reason and ends the link.
	Close(reason string)
}

// A Handler is told what happens on links. For each link, Opened comes first and Closed
// comes last, both exactly once. A call may block, which holds the peer back.
type Handler interface {
	Opened(Link)
	// Received hands over a frame, which the handler may keep. A link's ordered frames come
	// one at a time; its unordered ones, and those of other links, come concurrently.
	Received(link Link, frame []byte, ordered bool)
	// Closed gives a printable cause, never nil. It is a *ClosedError if either end called Close.
	Closed(Link, error)
}

// A ClosedError says that one end closed the link on purpose.
type ClosedError struct {
	ByPeer bool
	Reason string // printable, and may be empty
}

func (e *ClosedError) Error() string {
	text := "the link was closed"
	if e.ByPeer {
		text = "the peer closed the link"
	}
	if e.Reason == "" {
		return text
	}
	return text + ": " + e.Reason
}
