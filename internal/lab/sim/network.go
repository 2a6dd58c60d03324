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
	idleTimeout = 5 * time.Second
	dialTimeout = 2 * time.Second
	resendLeast = 20 * time.Millisecond
	resendMost  = 80 * time.Millisecond
)

// Conditions are one host's half of every path.
type Conditions struct {
	Delay  time.Duration // one way
	Jitter time.Duration // at most this much more
	Loss   float64       // of each packet
	Down   bool
	// Isolated cuts the host off from other hosts, and not from the arbiter.
	Isolated bool
	// Overtaking lets pings pass records, which an honest device must never
	// allow. It is there to show that the simulator notices.
	Overtaking time.Duration
}

func (h *Host) reaches(other *Host) bool {
	return !h.Net.Down && !other.Net.Down && !h.Net.Isolated && !other.Net.Isolated
}

// transit draws the time that one packet takes over the given halves of a path.
func (w *World) transit(halves ...*Conditions) (took time.Duration, lost bool) {
	for _, c := range halves {
		took += c.Delay
		if c.Jitter > 0 {
			took += w.Between(0, c.Jitter)
		}
		lost = lost || c.Loss > 0 && w.Chance(c.Loss)
	}
	return took, lost
}

// reliably is transit with as many resends as it takes.
func (w *World) reliably(halves ...*Conditions) (took time.Duration) {
	for {
		attempt, lost := w.transit(halves...)
		if !lost {
			return took + attempt
		}
		took += w.Between(resendLeast, resendMost)
	}
}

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

// Dial implements node.World.
func (h *Host) Dial(ticket node.Ticket, addr string, want *keys.Public) {
	w, began := h.world, h.world.now
	var attempt func()
	attempt = func() {
		i := slices.IndexFunc(w.Hosts, func(other *Host) bool { return slices.Contains(other.Addrs, addr) })
		switch {
		case i >= 0 && w.Hosts[i].Running() && h.reaches(w.Hosts[i]) && w.Hosts[i].busyUntil < w.now+time.Second && (want == nil || *want == w.Hosts[i].Key.Public()):
			h.connect(w.Hosts[i], addr, ticket)
		case w.now-began < dialTimeout/2:
			h.Later(dialTimeout/4, attempt)
		case ticket != 0:
			h.Post(node.Dialed{Ticket: ticket, Err: net.ErrNoAnswer})
		}
	}
	h.Later(h.spent+2*w.reliably(&h.Net), attempt)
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
	h.burnFuse()
	took := h.spent + h.world.reliably(&h.Net, &l.other.host.Net)
	for _, frame := range frames {
		if h.OnSend != nil {
			h.OnSend(frame)
		}
		if h.world.Trace != nil {
			h.world.traceFrame(h, frame)
		}
		if h.Net.Overtaking > 0 && isRecord(frame) {
			h.Later(h.Net.Overtaking, func() { l.out.send(took, func() { l.deliver(frame, true) }) })
		} else {
			l.out.send(took, func() { l.deliver(frame, true) })
		}
	}
}

func isRecord(frame []byte) bool {
	return protocol.FrameType(frame[0]) == protocol.RecordFrame{}.Type()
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
	if took, lost := h.world.transit(&h.Net, &l.other.host.Net); !lost && !l.closed {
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
	l.out.send(l.host.spent+l.host.world.reliably(&l.host.Net, &l.other.host.Net), func() { l.other.end(&net.ClosedError{ByPeer: true, Reason: reason}) })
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
func (l *Link) hostGone(h *Host) {
	if l.host == h {
		l.drop()
		l.severed = h.world.Chance(0.5)
		h.world.After(h.world.Between(60*time.Millisecond, idleTimeout), func() { l.other.end(errLinkLost) })
	}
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
