package net

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/time/rate"
)

const (
	// multicastGap keeps RFC 6762's limit of one multicast of a record a second, with room for jitter.
	multicastGap = 1100 * time.Millisecond
	// Announcements back off to backoffEach for each program present, this one included, up to longestBackoff.
	backoffEach    = 5 * time.Second
	longestBackoff = time.Minute

	// For askingTime after it starts to browse, a program asks again every askGap while that finds somebody new.
	askGap     = 200 * time.Millisecond
	askingTime = SurveyWait
	// smallRoom is how many programs make it too dear to go on asking them all.
	smallRoom = 8
	// sleepGap is a pause after which the machine must have slept, and others have dropped it.
	sleepGap = 5 * time.Second
)

// A segment is discovery on one interface. One goroutine runs it.
type segment struct {
	mdnsInterface
	lanes   []*lane
	self    announcement // its Port is 0 until there is something to announce
	replies *rate.Limiter

	lastRound time.Time // of the announcements that nobody asked for
	backoff   time.Duration

	roster                  roster // nil unless browsing
	farewell                roster // the latest one: a program stops browsing just before it quits
	changed                 bool   // the roster's list has
	began, asked, askAt     time.Time
	checked, doubted        time.Time
	questions               int
	heardDirect, askedAloud bool
}

// run works until ctx ends. It is told of a new wish through wishes, and tells of its state through report.
func (s *segment) run(ctx context.Context, packets <-chan packet, wishes <-chan wish, report func()) {
	timer := time.NewTimer(longestBackoff)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case w := <-wishes:
			s.grant(w, time.Now())
		case p := <-packets:
			if p.Response {
				s.listen(p, time.Now())
			} else {
				s.answer(p, time.Now())
			}
		case <-timer.C:
		}
		timer.Reset(time.Until(s.work(ctx, time.Now())))
		report()
	}
}

func (s *segment) grant(w wish, now time.Time) {
	if s.self.Presence == w.presence && s.self.checks == w.browsing {
		return
	}
	if s.self.checks != w.browsing {
		if s.roster, s.changed = nil, true; w.browsing {
			s.roster = roster{}
			s.farewell = s.roster
			s.lookAround(now)
		}
	}
	s.self.Presence, s.self.checks = w.presence, w.browsing
	s.backoff = 0
}

func (s *segment) lookAround(now time.Time) {
	s.began, s.askAt, s.checked, s.questions, s.heardDirect, s.askedAloud = now, now, now, 0, false, false
	s.backoff = 0
}

// work sends what is due, and says when something next will be.
func (s *segment) work(ctx context.Context, now time.Time) (next time.Time) {
	if !now.Before(s.nextRound()) {
		s.round(now)
	}
	next = s.nextRound()
	for _, l := range s.lanes {
		if due(l.announceAt, now) {
			l.announced, l.announceAt = now, time.Time{}
			l.multicast(l.shared, s.self.message(recordTTL))
		}
		next = earliest(next, l.announceAt)
	}
	if s.roster == nil {
		return next
	}
	if due(s.askAt, now) {
		s.ask(ctx, now)
	}
	if due(s.checked.Add(checkEvery), now) {
		s.check(now)
	}
	return earliest(earliest(next, s.askAt), s.checked.Add(checkEvery))
}

func due(t, now time.Time) bool { return !t.IsZero() && !now.Before(t) }

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// round repeats the announcement, ever more rarely, for those who lost it.
func (s *segment) round(now time.Time) {
	for _, l := range s.lanes {
		s.announce(l, now)
	}
	if now.Sub(s.began) < askingTime || len(s.roster) < smallRoom && now.Sub(s.lastRound) >= backoffEach {
		s.askSoon()
	}
	s.lastRound, s.backoff = now, min(max(multicastGap, 3*s.backoff), longestBackoff)
}

func (s *segment) nextRound() time.Time {
	if s.roster == nil {
		return s.lastRound.Add(s.backoff)
	}
	return s.lastRound.Add(min(s.backoff, time.Duration(len(s.roster)+1)*backoffEach))
}

// announce has our records multicast at that time, or as soon after it as is allowed.
func (s *segment) announce(l *lane, at time.Time) {
	if allowed := l.announced.Add(multicastGap); at.Before(allowed) {
		at = allowed
	}
	if s.self.Port != 0 {
		l.announceAt = earliest(l.announceAt, at)
	}
}

func (s *segment) answer(p packet, now time.Time) {
	oneShot := p.from.Port() != mdnsPort
	for _, q := range p.Question {
		aloud := !oneShot && q.Qclass&classTopBit == 0
		if aloud {
			s.roster.doubt(strings.ToLower(q.Name), now)
		}
		switch {
		case s.self.Port == 0 || !s.self.answers(q, p.Answer):
		case aloud || !p.lane.on.onLink(p.from.Addr()):
			s.announce(p.lane, now.Add(20*time.Millisecond+rand.N(100*time.Millisecond))) // or a whole hall answers at once
		case s.replies.AllowN(now, 1):
			reply := s.self.message(recordTTL)
			if oneShot {
				reply = s.self.message(oneShotTTL)
				reply.Id, reply.Question = p.Id, []dns.Question{q}
			}
			p.lane.unicast(p.socket, reply, p.from)
			return
		}
	}
}

// goodbye also tells each lobby by unicast, twice, since nothing will repeat it.
func (s *segment) goodbye() {
	if s.self.Port == 0 {
		return
	}
	goodbye := s.self.message(goodbyeTTL)
	for _, l := range s.lanes {
		l.multicast(l.shared, goodbye)
	}
	for range 2 {
		for _, m := range s.farewell {
			if m.checks && !m.left {
				m.lane.unicast(m.lane.direct, goodbye, m.direct)
			}
		}
	}
}
