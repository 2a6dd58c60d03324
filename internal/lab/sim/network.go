package sim

import (
	"errors"
	"slices"
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// These follow what real links do.
const (
	idleTimeout    = 5 * time.Second
	dialTimeout    = 2 * time.Second
	probeEvery     = 100 * time.Millisecond
	probeBytes     = 43
	handshakeBytes = 2500
	resendLeast    = 20 * time.Millisecond
	resendMost     = 80 * time.Millisecond
)

// stream delivers in order, holds things back while its path is cut, and gives up after idleTimeout.
type stream struct {
	world   *World
	passes  func() bool
	broken  func()
	queue   []func()
	arrival time.Duration // of the newest
	due     int           // how many of the queue have arrived, but for a cut
	cutAt   time.Duration
	waiting bool
}

func (s *stream) send(took time.Duration, deliver func()) {
	s.queue = append(s.queue, deliver)
	s.arrival = max(s.arrival, s.world.now+took)
	s.world.After(s.arrival-s.world.now, func() {
		if s.due++; !s.waiting {
			s.cutAt = s.world.now
			s.drain()
		}
	})
}

func (s *stream) drain() {
	s.waiting = false
	for ; s.due > 0 && s.passes(); s.due-- {
		deliver := s.queue[0]
		s.queue = s.queue[1:]
		deliver()
	}
	if s.due == 0 {
		return
	}
	s.waiting = true
	if cut := s.world.now - s.cutAt; cut > idleTimeout {
		s.broken()
	} else {
		// Resends back off, so a stream can lag behind a fresh link.
		s.world.After(s.world.Between(resendLeast, resendMost+cut/2), s.drain)
	}
}

// Link is one end of a simulated link.
type Link struct {
	host    *Host
	other   *Link
	addr    string // of the other end
	dialed  bool
	out     stream
	closed  bool // this end neither sends nor hears
	severed bool // what this end has sent no longer arrives
}

// Dial implements node.World. As a real one does, it sends small probes, and a handshake once one is answered.
func (h *Host) Dial(ticket node.Ticket, addr string, want *keys.Public) {
	w, giveUpAt := h.world, h.world.now+dialTimeout
	fail := func() {
		if ticket != 0 {
			h.Post(node.Dialed{Ticket: ticket, Err: net.ErrNoAnswer})
		}
	}
	answers := func(other *Host) bool {
		return other != nil && other.Running() && h.reaches(other) && slices.Contains(other.Addrs, addr) &&
			other.busyUntil < w.now+time.Second && (want == nil || *want == other.Key.Public())
	}
	var probe func()
	probe = func() {
		other, far := w.hostAt(addr), &Conditions{}
		if other != nil {
			far = &other.Net
		}
		switch took, lost := w.transit(probeBytes, &h.Net, far); {
		case !lost && answers(other):
			h.Later(2*took+w.reliably(handshakeBytes, &h.Net, far)+w.reliably(handshakeBytes, far, &h.Net), func() {
				if answers(other) {
					h.connect(other, addr, ticket)
				} else {
					fail()
				}
			})
		case w.now < giveUpAt:
			h.Later(probeEvery, probe)
		default:
			fail()
		}
	}
	h.Later(h.spent, probe)
}

func (w *World) hostAt(addr string) *Host {
	if i := slices.IndexFunc(w.Hosts, func(h *Host) bool { return slices.Contains(h.Addrs, addr) }); i >= 0 {
		return w.Hosts[i]
	}
	return nil
}

func (h *Host) connect(other *Host, addr string, ticket node.Ticket) {
	ours := &Link{host: h, addr: addr, dialed: true}
	theirs := &Link{host: other, addr: h.Addrs[min(slices.Index(other.Addrs, addr), len(h.Addrs)-1)], other: ours}
	ours.other = theirs
	for _, l := range []*Link{ours, theirs} {
		l.out = stream{world: h.world, passes: l.passes, broken: l.Sever}
		h.world.links = append(h.world.links, l)
		l.host.Post(node.Opened{Link: l})
	}
	h.world.tracef("%s opens a link to %s", h.Name, addr)
	if ticket != 0 {
		h.Post(node.Dialed{Ticket: ticket, Link: ours})
	}
}

// passes is false too once either end has lost the address that the link used.
func (l *Link) passes() bool {
	return l.host.reaches(l.other.host) && slices.Contains(l.other.host.Addrs, l.addr) && slices.Contains(l.host.Addrs, l.other.addr)
}

// PeerKey implements net.Link.
func (l *Link) PeerKey() keys.Public { return l.other.host.Key.Public() }

// Addr implements net.Link.
func (l *Link) Addr() string { return l.addr }

// Dialed implements net.Link.
func (l *Link) Dialed() bool { return l.dialed }

// Send implements net.Link.
func (l *Link) Send(frames ...[]byte) {
	if l.closed {
		return
	}
	h := l.host
	h.mayCrash()
	took := h.spent + h.world.reliably(len(slices.Concat(frames...)), &h.Net, &l.other.host.Net)
	for _, frame := range frames {
		if h.OnSend != nil {
			h.OnSend(frame)
		}
		if h.world.Trace != nil {
			h.world.traceFrame(h, frame)
		}
		send := func() { l.out.send(took, func() { l.deliver(frame, true) }) }
		if h.Net.Overtaking > 0 && protocol.FrameType(frame[0]) == protocol.TypeRecord {
			h.Later(h.Net.Overtaking, send)
		} else {
			send()
		}
	}
}

func (l *Link) deliver(frame []byte, ordered bool) {
	if !l.severed && !l.other.closed {
		l.other.host.Post(node.Received{Link: l.other, Frame: frame, Ordered: ordered})
	}
}

// SendCopies implements net.Link. On a path that loses nothing they could only be duplicates, so one will do.
func (l *Link) SendCopies(frame []byte) {
	if l.host.Net.Overtaking > 0 {
		return
	}
	l.datagram(frame, 2*time.Millisecond)
	if l.host.Net.Loss+l.other.host.Net.Loss > 0 {
		l.datagram(frame, 5*time.Millisecond)
	}
}

// SendUnordered implements net.Link.
func (l *Link) SendUnordered(frame []byte) { l.datagram(frame, 0) }

func (l *Link) datagram(frame []byte, after time.Duration) {
	h := l.host
	if took, lost := h.world.transit(len(frame), &h.Net, &l.other.host.Net); !lost && !l.closed {
		h.world.After(h.spent+after+took, func() {
			if l.passes() {
				l.deliver(frame, false)
			}
		})
	}
}

// Close implements net.Link.
func (l *Link) Close(reason string) {
	if l.closed {
		return
	}
	l.host.world.tracef("%s closes a link: %s", l.host.Name, reason)
	l.out.send(l.host.spent+l.host.world.reliably(0, &l.host.Net, &l.other.host.Net), func() { l.other.end(&net.ClosedError{ByPeer: true, Reason: reason}) })
	l.end(&net.ClosedError{Reason: reason})
}

func (l *Link) end(cause error) {
	if !l.closed {
		l.drop()
		l.host.Post(node.Closed{Link: l, Cause: cause})
	}
}

func (l *Link) drop() {
	l.closed = true
	l.host.world.links = slices.DeleteFunc(l.host.world.links, func(other *Link) bool { return other == l })
}

var errLinkLost = errors.New("the peer stopped answering")

// Sever breaks the link at both ends, with whatever is on its way.
func (l *Link) Sever() {
	l.severed, l.other.severed = true, true
	l.end(errLinkLost)
	l.other.end(errLinkLost)
}

// Links lists the host's open links.
func (h *Host) Links() []*Link {
	return slices.DeleteFunc(slices.Clone(h.world.links), func(l *Link) bool { return l.host != h })
}

// hostGone leaves the other end to find out, soon or late. What was sent may or may not have left.
func (l *Link) hostGone() {
	w := l.host.world
	l.drop()
	l.severed = w.Chance(0.5)
	w.After(w.Between(60*time.Millisecond, idleTimeout), func() { l.other.end(errLinkLost) })
}

func (w *World) traceFrame(h *Host, raw []byte) {
	switch frame, _ := protocol.ParseFrame(raw); frame := frame.(type) {
	case protocol.RecordFrame:
		if r, err := protocol.ParseRecord(frame.Signer, frame.Wire); err == nil {
			w.tracef("%s sends %s %d: %s %x, seen %d, at %d", h.Name, r.Signer, r.Seq, r.Op, r.Args, r.Seen, r.At)
		}
	case protocol.HaveFrame:
		w.tracef("%s holds %v", h.Name, frame.Held)
	}
}
