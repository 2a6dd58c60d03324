package view

import (
	"strings"

	"pawnterm/protocol"
)

// PlayPath is where the arbiter's page mounts the front end for phones.
const PlayPath = "/play/"

// GuestMark begins the name that an arbiter certifies for a guest, whose key it holds. So the mark
// is in all that the guest signs, shows in every program, and outlasts any cut of a long name.
const GuestMark = "guest~"

// IsGuest reports whether a name bears the mark. No game of a guest's is rated.
func IsGuest(name string) bool { return strings.HasPrefix(name, GuestMark) }

// GuestHost seats people who have installed nothing. The text of each of its errors is a sentence for the guest.
type GuestHost interface {
	// NeedsInvite says that a new guest must give the invite code.
	NeedsInvite() bool
	// Arrive seats a new guest.
	Arrive(Arrival) (Visit, error)
	// Return gives a guest its seat back, or fails with ErrNoSeat. It ends any earlier visit to that seat.
	Return(GuestPass) (Visit, error)
}

// GuestPass is what brings a guest's seat back: one of its two fields.
type GuestPass struct {
	Token  string // from Visit.Token
	SSHKey []byte // in wire form, of a client that has proved that it holds the key
}

// Arrival is what a new guest gives.
type Arrival struct {
	Name, Invite string // as typed
	From         string // host:port
	SSHKey       []byte // nil without one
}

// GuestRefusal is an error that a front end may want to tell from others, with errors.Is.
type GuestRefusal string //nolint:errname // the noun says it

func (r GuestRefusal) Error() string { return string(r) }

// The refusals. Each may come wrapped in more words.
const (
	ErrNoSeat      GuestRefusal = "There is no seat to come back to."
	ErrGuestName   GuestRefusal = "Please choose another name."
	ErrGuestInvite GuestRefusal = "This hall needs its invite code. Please ask the organiser for it."
	ErrSeatMoved   GuestRefusal = "Your seat was opened in another window."
	ErrGuestIdle   GuestRefusal = "You were away for a while, so your place went to others. Do come back."
	ErrGuestFlood  GuestRefusal = "That was more input than anyone can type, so the connection was closed. Do come back."
	ErrGuestGone   GuestRefusal = "The organiser has removed you from this hall."
)

// Visit is one connection's use of a guest's seat. As a Device it takes only chess: no address and no new name.
// Done is closed when the visit is over. Its observers are then dropped.
type Visit interface {
	Device
	// Token is the secret that brings this seat back. It is "" on a visit that came back by an SSH key.
	Token() string
	// Input must be told of all that the guest sends, in bytes. Past the limit it ends the visit and returns false.
	// Only commands count against idleness, so a keep-alive holds no seat.
	Input(bytes int) bool
	// Err says why the visit is over. It is nil before that, and after Quit or Leave.
	Err() error
	// Leave ends the visit. The session and its game go on, for the guest to come back to.
	Leave()
	// Downloads is the path, on the page's address, of a page that lists this guest's games.
	Downloads() DownloadPath
}

// DownloadPath holds a secret that reads one guest's games, and can't take its seat.
type DownloadPath string

// PGN is the path of one game's PGN file.
func (p DownloadPath) PGN(id protocol.GameID) string { return string(p) + id.String() + "/pgn" }

// Report is the path of one game's signed report.
func (p DownloadPath) Report(id protocol.GameID) string { return string(p) + id.String() + "/report" }
