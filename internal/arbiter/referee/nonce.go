package referee

import (
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

const (
	// maxOpenNonces is how many unanswered nonces of a player stay good.
	maxOpenNonces = 16
	// MaxCheckpoints bounds the checkpoints in one message.
	MaxCheckpoints = 32
)

// issued is a nonce that has not been answered.
type issued struct {
	nonce protocol.Nonce
	at    clocks.Millis
	// direct is false for a nonce that the opponent carries.
	direct bool
	// delivered is the opponent's newest record that went ahead of the nonce.
	delivered protocol.Seq
}

func (r *Referee) issueNonce(side protocol.Side, direct bool, delivered protocol.Seq) []byte {
	seat, nonce := &r.seats[side], r.cfg.Nonce()
	if len(seat.nonces) == maxOpenNonces {
		seat.nonces = slices.Delete(seat.nonces, 0, 1)
	}
	seat.nonces = append(seat.nonces, issued{nonce, r.now, direct, delivered})
	return nonce[:]
}

func (r *Referee) takeCheckpoints(list [][]byte) error {
	if len(list) > MaxCheckpoints {
		return fmt.Errorf("%d checkpoints in one message; the limit is %d", len(list), MaxCheckpoints)
	}
	var first error
	for _, data := range list {
		if err := r.takeCheckpoint(data); first == nil {
			first = err
		}
	}
	return first
}

func (r *Referee) takeCheckpoint(data []byte) error {
	c, err := protocol.ParseCheckpoint(data)
	if err != nil {
		return err
	}
	seat, genesis := &r.seats[c.Signer], r.game.Genesis()
	i := slices.IndexFunc(seat.nonces, func(n issued) bool { return n.nonce == c.Nonce })
	if i < 0 {
		return nil // a copy, or from before a restart: it proves nothing and is nobody's fault
	}
	if !c.Verify(genesis.Players[c.Signer].Device, genesis.Hash) {
		return fmt.Errorf("%s's checkpoint: %w", c.Signer, protocol.ErrSignature)
	}
	nonce := seat.nonces[i]
	seat.nonces = slices.Delete(seat.nonces, i, i+1)
	seat.checkedIn = max(seat.checkedIn, nonce.at)
	if nonce.direct {
		r.answered(c.Signer, nonce.at)
	} else {
		r.vouch(c.Signer, nonce.at)
	}
	r.weigh(c, nonce)
	return nil
}
