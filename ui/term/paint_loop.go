package term

import "time"

// paintOnChange is the only goroutine that waits for the terminal. Changes
// that come meanwhile make one frame.
func (s *session) paintOnChange() {
	defer RestoreOnPanic()
	var pace pacer
	for {
		select {
		case <-s.changed:
		case <-s.expiry.C:
			s.mu.Lock()
			s.outdated = true
			s.mu.Unlock()
		case <-s.ended:
			return
		}
		time.Sleep(pace.wait(time.Now()))
		frame, pause := s.render()
		s.console.write(frame)
		time.Sleep(pause)
	}
}

func (s *session) render() (frame []byte, pause time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.model == nil {
		return nil, 0
	}
	if s.asked.IsZero() {
		s.asked = time.Now()
		s.painter.askBackground()
	}
	s.draw()
	if pause = s.painter.frame.TakePostponed(); pause > 0 {
		s.outdated = true
		s.changed.raise()
	}
	return s.painter.render(), pause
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
