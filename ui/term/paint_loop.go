package term

import "time"

// paintOnChange is the only goroutine that waits for the terminal. Changes
// that come meanwhile make one frame.
func (s *session) paintOnChange() {
	defer RestoreOnPanic()
	var pace pacer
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
		s.console.write(s.render(expired))
		time.Sleep(s.takeRest())
	}
}

func (s *session) render(expired bool) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.model == nil {
		return nil
	}
	if s.asked.IsZero() {
		s.asked = time.Now()
		s.painter.askBackground()
	}
	s.outdated = s.outdated || expired
	s.draw()
	return s.painter.render()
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

func (s *session) takeRest() (rest time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest, s.painter.frame.rest = s.painter.frame.rest, 0
	return rest
}
