package demo

import (
	"pawnterm/clocks"
	"pawnterm/internal/lab/drill"
)

const (
	// seed is that of `drill run`, so both tell the same story.
	seed = 1
	// A pause for reading lasts glance, and perLetter for each letter.
	glance    = clocks.Second
	perLetter = clocks.Millis(45)
	// Once nothing has happened for lull, time runs hurry times as fast.
	lull  = 2 * clocks.Second
	hurry = 10
)

// show is one drill, told at a pace that a room can follow.
type show struct {
	drill.Drill
	run     *drill.Run
	told    int           // lines of the story
	result  *drill.Result // nil until it is told
	reading clocks.Millis // how long time stays stopped for what was told last
	newsAt  clocks.Millis // when something last happened
	latest  latest
}

// begin runs d to the start of its game, so that there are boards to show beside the trick.
func begin(d drill.Drill) *show {
	s := &show{Drill: d, run: d.Start(seed), reading: readingTime(d.Trick)}
	for s.honest().shown == nil && !s.hasNews() {
		s.run.Advance(1)
	}
	return s
}

func readingTime(text string) clocks.Millis { return glance + perLetter*clocks.Millis(len(text)) }

// records counts what the honest device holds, and what the other has signed.
func (s *show) records() (count int) {
	if v := s.honest().shown; v != nil {
		count = v.Records()
	}
	return count + len(s.rogue().signed())
}

func (s *show) noteRecords() {
	s.newsAt = s.run.Now()
	s.latest.follow(s.honest(), s.rogue())
}

func (s *show) story() []drill.Line { return s.run.Story()[:s.told] }

func (s *show) hasNews() bool { return s.told < len(s.run.Story()) || s.run.Done() }

// tell reveals the next line of the story or, after the last, the result.
func (s *show) tell() {
	if story := s.run.Story(); s.told < len(story) {
		s.reading, s.newsAt = readingTime(story[s.told].Text), s.run.Now()
		s.told, s.latest.isNews = s.told+1, false
		return
	}
	s.result = new(s.run.Finish())
}

func (s *show) hurrying() bool { return s.result == nil && s.run.Now()-s.newsAt > lull }

// play spends some of the room's time, on reading or on the game.
func (s *show) play(length clocks.Millis) {
	if s.reading > 0 {
		s.reading -= length
		return
	}
	if !s.hasNews() {
		if s.hurrying() {
			length *= hurry
		}
		before := s.records()
		if s.run.Advance(length); s.records() != before {
			s.noteRecords()
		}
	}
	if s.hasNews() {
		s.tell()
	}
}

// playUntil is play with no pauses for reading, which stops on the very step at which done comes.
func (s *show) playUntil(length clocks.Millis, done func() bool) {
	if s.hurrying() {
		length *= hurry
	}
	for end := s.run.Now() + length; s.run.Now() < end && !done(); {
		if before := s.records(); s.hasNews() {
			s.tell()
		} else if s.run.Advance(1); s.records() != before {
			s.noteRecords()
		}
	}
}

// step runs until a record is signed or arrives, or there is something to tell.
func (s *show) step() {
	for before := s.records(); !s.hasNews() && s.records() == before; {
		s.run.Advance(1)
	}
	s.reading = 0
	s.noteRecords()
	if s.hasNews() {
		s.tell()
	}
}

func (s *show) isBefore(other *show) bool {
	if s.told != other.told {
		return s.told < other.told
	}
	return s.result == nil && (other.result != nil || s.run.Now() < other.run.Now())
}

// stepBack replays the drill up to the step before s: one seed always gives one run.
func (s *show) stepBack() *show {
	scout, earlier := begin(s.Drill), begin(s.Drill)
	defer scout.run.Close()
	for scout.step(); scout.isBefore(s); scout.step() {
		earlier.step()
	}
	return earlier
}
