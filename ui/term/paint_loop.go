package term

import "time"

// paintOnChange is the only goroutine that waits for the terminal. Changes
// that come meanwhile make one frame.
func (s *session) paintOnChange() {
	defer RestoreOnPanic()
	var pace pacer
	all := allCores()
	defer all.use()
	for {
		expired := false
		select {
		case <-s.changed:
		case <-s.expiry.C:
			expired = true
		case <-s.ended:
			return
		}
		time.Sleep(pace.wait(time.Now()))
		next := s.render(expired)
		switch s.console.write(next.output); {
		case len(next.output) == 0:
		case next.updated:
			all.use()
		default:
			quietCores.use()
		}
		time.Sleep(next.pause)
	}
}

// rendered is a frame that is ready for the terminal.
type rendered struct {
	output  []byte
	updated bool          // more than the time has changed
	pause   time.Duration // before the next frame
}

func (s *session) render(expired bool) rendered {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.model == nil {
		return rendered{}
	}
	if s.asked.IsZero() {
		s.asked = time.Now()
		s.painter.askBackground()
	}
	updated := s.outdated
	s.outdated = updated || expired
	s.draw()
	pause := s.painter.frame.TakePostponed()
	if pause > 0 {
		s.outdated = true
		s.changed.raise()
	}
	return rendered{s.painter.render(), updated, pause}
}

func (s *session) draw() {
	if !s.outdated {
		return
	}
	s.outdated = false
	frame := s.painter.frameOf(s.size.Width, s.size.Height)
	s.model.Draw(frame)
	if frame.Lasts > 0 {
		s.expiry.Reset(frame.Lasts)
	} else {
		s.expiry.Stop()
	}
}
