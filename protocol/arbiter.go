package protocol

import (
	"encoding/hex"
	"encoding/json"
	"fmt"

	"pawnterm/clocks"
)

// ToArbiter is what a device says about one of its games, over its live
// connection or as the body of an anchor request.
type ToArbiter struct {
	Game GameID `json:"game"`
	// Side is the sender's. The key alone can't tell: a device may play itself.
	Side Side `json:"side"`
	// Genesis comes with the game's first message on each connection.
	Genesis HexBytes `json:"genesis,omitempty"`
	// Held and Receipts count what the device holds, in every message. The
	// arbiter pushes the rest.
	Held     [3]Seq `json:"held"`
	Receipts int    `json:"receipts"`
	// Public, in every message, consents to the game's being on the web page.
	Public bool `json:"public,omitempty"`
	// Records are those that the arbiter lacks, by signer, in order.
	Records [2]HexList `json:"records,omitzero"`
	Heads   HexList    `json:"heads,omitempty"`
	// Checkpoints are the sender's own, or carried for its opponent.
	Checkpoints HexList `json:"checkpoints,omitempty"`
}

// FromArbiter is what the arbiter tells one player about one game. All that it
// names is already on the arbiter's disk.
type FromArbiter struct {
	Game GameID `json:"game"`
	// Side is the receiver's.
	Side Side `json:"side"`
	// Held counts the records that the arbiter holds.
	Held [3]Seq `json:"held"`
	// Records and Receipts are those that the device lacks, in order.
	Records  [3]HexList `json:"records,omitzero"`
	Receipts HexList    `json:"receipts,omitempty"`
	// Heads and Heartbeats are the evidence of a fork.
	Heads      HexList `json:"heads,omitempty"`
	Heartbeats HexList `json:"heartbeats,omitempty"`
	// Nonce asks for a checkpoint, once the rest of this message is applied.
	Nonce HexBytes `json:"nonce,omitempty"`
	// CarryNonce asks for one from an opponent that has no connection.
	CarryNonce HexBytes `json:"carry_nonce,omitempty"`
	// OpponentPresent says that the opponent is checking in or, online, is
	// connected. It holds until the next message.
	OpponentPresent bool `json:"opponent_present,omitempty"`
	// Paused says that an online game's clocks stand still while the arbiter
	// waits for the players, after downtime of its own.
	Paused bool `json:"paused,omitempty"`
	// Elapsed is how long the turn in an online game has lasted by the
	// arbiter's clock, in milliseconds.
	Elapsed clocks.Millis `json:"elapsed_ms,omitempty"`
	// Error says why a message, or part of it, was not taken.
	Error string `json:"error,omitempty"`
	// Refused says that the arbiter does not follow this game for this device.
	// Only Game, Side and Error are set with it.
	Refused bool `json:"refused,omitempty"`
}

// HexBytes is bytes that JSON spells in hex.
type HexBytes []byte

// MarshalText implements encoding.TextMarshaler.
func (h HexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *HexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

// HexList is a list of byte strings that JSON spells in hex.
type HexList [][]byte

// MarshalJSON implements json.Marshaler.
func (l HexList) MarshalJSON() ([]byte, error) {
	out := []byte{'['}
	for i, item := range l {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(hex.AppendEncode(append(out, '"'), item), '"')
	}
	return append(out, ']'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (l *HexList) UnmarshalJSON(data []byte) error {
	var items []HexBytes
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	*l = nil
	for _, item := range items {
		*l = append(*l, item)
	}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (id GameID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *GameID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("a game id is %d hex digits, not %d", hex.EncodedLen(len(id)), len(text))
	}
	_, err := hex.Decode(id[:], text)
	return err
}
