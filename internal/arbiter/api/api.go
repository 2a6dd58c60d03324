// Package api is what a device and the arbiter say to each other: the paths, the
// bodies and the messages of the live connection. Fields may be added, never changed.
package api

import (
	"encoding/hex"
	"strings"
	"time"

	"pawnterm/keys"
	"pawnterm/protocol"
)

// The API. The first three paths are PawnTown's.
const (
	KeysPath    = "/pawnshake/v1/keys"
	AnchorsPath = "/pawnshake/v1/anchors"
	ReportsPath = "/pawnshake/v1/reports"
	JoinPath    = "/pawnshake/v1/join"
	RenewPath   = "/pawnshake/v1/renew"
	CodesPath   = "/pawnshake/v1/codes"
	SignOutPath = "/pawnshake/v1/sign-out"
	LivePath    = "/pawnshake/v1/live"
	RelayPath   = "/pawnshake/v1/relay"
)

const (
	// KeepAlive is the longest that either end of a live connection stays silent.
	KeepAlive = 2 * time.Second
	// MaxToArbiter bounds an anchor, a live message or a report. It holds the
	// longest game that a referee admits.
	MaxToArbiter = 8 << 20
	// MaxFromArbiter bounds an answer, and what may wait for a device that is slow to read.
	MaxFromArbiter = 16 << 20
)

// KeyList is the answer at KeysPath.
type KeyList struct {
	Keys map[protocol.KeyID]protocol.HexBytes `json:"keys"`
}

// JoinRequest asks for a new account by Name, or for a place in one by Code.
type JoinRequest struct {
	Name   string `json:"name,omitempty"`
	Invite string `json:"invite,omitempty"`
	Code   string `json:"code,omitempty"`
	// Rename gives Name to the account that the device already has.
	Rename bool `json:"rename,omitempty"`
}

// Certificate is the answer at JoinPath and RenewPath.
type Certificate struct {
	Certificate protocol.HexBytes `json:"certificate"`
}

// Code lets one more device into an account, once.
type Code struct {
	Code    string    `json:"code"`
	Expires time.Time `json:"expires"`
}

// SignedOut is the answer at SignOutPath.
type SignedOut struct {
	Revoked int `json:"revoked"`
}

// Failure is the body of every answer with a status from 400 up.
type Failure struct {
	Error string `json:"error"`
}

// Up is a message from a device on its live connection. An empty one keeps the
// connection alive.
type Up struct {
	Game *protocol.ToArbiter `json:"game,omitempty"`
	// Presence enters the lobby, or changes what it says of this device.
	Presence *Presence `json:"presence,omitempty"`
	Event    *Entry    `json:"event,omitempty"`
}

// Down is a message from the arbiter.
type Down struct {
	Game  *protocol.FromArbiter `json:"game,omitempty"`
	Lobby *LobbyChange          `json:"lobby,omitempty"`
	Call  *Call                 `json:"call,omitempty"`
	Rated *RatingChange         `json:"rated,omitempty"`
	Event *EventStatus          `json:"event,omitempty"`
	// Decided names a game of this device's that has its first result, or another than before.
	Decided *protocol.GameID `json:"decided,omitempty"`
}

// Presence is what a device may say of itself. Its name and key are the arbiter's to say.
type Presence struct {
	Playing bool `json:"playing,omitempty"`
	Public  bool `json:"public,omitempty"`
}

// Member is one running program in the lobby.
type Member struct {
	ID   MemberID          `json:"id"`
	Name string            `json:"name"`
	Key  protocol.HexBytes `json:"key"`
	Presence
	Rating Rating `json:"rating,omitzero"`
}

// Rating is an account's rating. It is zero from an arbiter that sends none.
type Rating struct {
	Value int `json:"value"`
	// Provisional is set while the rating rests on few games.
	Provisional bool `json:"provisional,omitempty"`
}

// RatingChange is what a game did to its players' ratings, by side. It is sent
// to both players when the game comes to count, and again if its result changes.
type RatingChange struct {
	Game   protocol.GameID `json:"game_id"`
	Before [2]Rating       `json:"before"`
	After  [2]Rating       `json:"after"`
}

// LobbyChange adds or replaces some members and removes others.
type LobbyChange struct {
	Here []Member   `json:"here,omitempty"`
	Gone []MemberID `json:"gone,omitempty"`
}

// Call asks a device to open RelayPath with the token, where the caller waits.
type Call struct {
	Token string   `json:"token"`
	From  MemberID `json:"from"`
}

// MemberID names a running program across its reconnections.
type MemberID string

// addrPrefix can't change: a device stores the addresses of its opponents, to resume their games.
const addrPrefix = "arbiter:"

// Addr is the address at which the member is reached through the arbiter.
func (id MemberID) Addr() string { return addrPrefix + string(id) }

// MemberAt undoes Addr. An ID is empty or longer than a port, so a host that is called "arbiter" stays a host.
func MemberAt(addr string) (id MemberID, relayed bool) {
	member, found := strings.CutPrefix(addr, addrPrefix)
	return MemberID(member), found && (member == "" || len(member) > len("65535"))
}

// MemberIDOf takes in the key, so that no device can claim another's place.
func MemberIDOf(key keys.Public, instance string) MemberID {
	sum := protocol.Sum(append(key[:], instance...))
	return MemberID(hex.EncodeToString(sum[:12]))
}

// Refusal is an answer with a status from 400 up.
type Refusal struct { //nolint:errname // the noun says it
	Status int
	Reason string // printable
}

func (r *Refusal) Error() string { return "the arbiter says: " + r.Reason }
