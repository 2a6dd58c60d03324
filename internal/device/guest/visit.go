package guest

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// visit is a view.Visit. Its seat's lock guards observers and err.
type visit struct {
	seat      *seat
	token     string
	input     *rate.Limiter
	done      chan struct{}
	observers []func(*view.Snapshot)
	err       error
}

func (v *visit) Token() string { return v.token }

func (v *visit) Now() clocks.Millis { return v.seat.session.Now() }

func (v *visit) Done() <-chan struct{} { return v.done }

func (v *visit) Downloads() view.DownloadPath {
	return view.DownloadPath(DownloadsPath + string(v.seat.id) + "/")
}

func (v *visit) Err() error {
	v.seat.mu.Lock()
	defer v.seat.mu.Unlock()
	return v.err
}

func (v *visit) Leave() { v.end(nil) }

func (v *visit) end(why error) {
	v.seat.mu.Lock()
	defer v.seat.mu.Unlock()
	if v.seat.visit == v {
		v.seat.detach(why)
	}
}

func (v *visit) Input(bytes int) bool {
	allowed := v.input.AllowN(time.Now(), bytes)
	if !allowed {
		v.end(view.ErrGuestFlood)
	}
	return allowed
}

func (v *visit) Observe(see func(*view.Snapshot)) {
	s := v.seat
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.visit != v {
		return
	}
	if v.observers = append(v.observers, see); s.snapshot != nil {
		see(s.snapshot)
	}
}

func (v *visit) Submit(command view.Command) <-chan error {
	s := v.seat
	s.mu.Lock()
	current := s.visit == v
	if current {
		s.active = time.Now()
	}
	s.mu.Unlock()

	var err error
	switch {
	case !current:
		err = view.ErrSeatMoved
	case !s.commands.Allow():
		err = ErrTooFast
	default:
		if command, err = s.permitted(command, s.session.Snapshot()); err == nil {
			return s.session.Submit(command)
		}
	}
	refusal := make(chan error, 1)
	refusal <- err
	return refusal
}

// permitted names all that a guest may do, so that a new command is refused until it is added here.
func (s *seat) permitted(command view.Command, shown *view.Snapshot) (view.Command, error) {
	switch c := command.(type) {
	case view.Line:
		if text := view.CleanLine(c.Text); strings.HasPrefix(text, "/") {
			meant, err := view.ParseSlash(text, view.AnyFrontEnd, shown)
			if err != nil {
				return nil, err
			}
			return s.permitted(meant, shown)
		}
	case view.ChallengePeer:
		if !isListed(c.Peer, shown) {
			return nil, ErrNotListed
		}
		return c, s.mayStartGame()
	case view.Watch:
		if !isListed(c.Peer, shown) {
			return nil, ErrNotListed
		}
	case view.ResumeGame:
		if c.Addr != "" {
			return nil, ErrNotListed
		}
	case view.ChallengeBot, view.AcceptChallenge, view.Rematch, view.EnterEvent:
		return c, s.mayStartGame()
	case view.Quit:
		s.hasQuit.Store(true)
	case view.Play, view.Act, view.Say, view.Mute, view.DeclineChallenge, view.CloseTable, view.SetPublic, view.PauseEvent:
	default:
		return nil, ErrNotChess
	}
	return command, nil
}

func (s *seat) mayStartGame() error {
	if s.full.Load() {
		return ErrNoRoom
	}
	return nil
}

func isListed(peer string, shown *view.Snapshot) bool {
	return slices.ContainsFunc(shown.Peers, func(p view.Peer) bool {
		return p.ID == peer || protocol.FoldName(p.Name) == protocol.FoldName(peer)
	})
}
