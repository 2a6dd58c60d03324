package referee

import (
	"cmp"
	"fmt"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// admitEvidence keeps heads and heartbeats: a record that comes later may contradict them.
func (r *Referee) admitEvidence(heads, heartbeats [][]byte) error {
	return cmp.Or(r.admitEach("a head", heads, r.admitHead), r.admitEach("a heartbeat", heartbeats, r.admitHeartbeat))
}

func (r *Referee) admitEach(what string, list [][]byte, admit func([]byte) error) (rejection error) {
	rejections := 0
	for _, data := range list {
		if rejections == maxRejections {
			break
		}
		if r.file.known[protocol.Sum(data)] {
			continue
		}
		if err := admit(data); err != nil {
			rejection, rejections = cmp.Or(rejection, fmt.Errorf("%s: %w", what, err)), rejections+1
		}
	}
	return rejection
}

// admitReceipts extends the chain, which only a restart or a lost disk leaves short.
func (r *Referee) admitReceipts(list [][]byte) error {
	byPrev := map[protocol.Hash][][]byte{}
	for _, data := range list {
		if receipt, err := protocol.ParseReceipt(data); err == nil && int(receipt.Number) > r.game.ReceiptCount() {
			byPrev[receipt.Prev] = append(byPrev[receipt.Prev], data)
		}
	}
	for len(byPrev) > 0 {
		var prev protocol.Hash
		if r.game.ReceiptCount() > 0 {
			prev = r.lastReceipt().Hash()
		}
		if len(byPrev[prev]) == 0 {
			return game.ErrReceiptGap
		}
		data := byPrev[prev][0]
		if err := r.game.AddReceipt(data); err != nil {
			return fmt.Errorf("receipt %d: %w", r.game.ReceiptCount()+1, err)
		}
		delete(byPrev, prev)
	}
	return nil
}

func (r *Referee) admitHead(data []byte) error {
	head, err := protocol.ParseHead(data)
	if err != nil || head.Signer == protocol.Arbiter {
		return err
	}
	id := head.ID(r.game.Genesis().Hash)
	if chain := r.game.Chain(head.Signer); head.Seq > 0 && int(head.Seq) <= len(chain) && chain[head.Seq-1].ID == id {
		return nil
	}
	if err := r.checkEvidenceLimit(head.Signer); err != nil {
		return err
	}
	if err := r.game.AddHead(head); err != nil {
		return err
	}
	if head.Seq > r.file.topHead[head.Signer].Seq {
		r.file.topHead[head.Signer] = protocol.Anchored{Seq: head.Seq, ID: id}
	}
	if r.saveEvidence(&r.out.Store.Heads, data) {
		r.file.evidence[head.Signer]++
	}
	return nil
}

func (r *Referee) admitHeartbeat(data []byte) error {
	beat, err := protocol.ParseHeartbeat(data)
	if err != nil || beat.Signer == protocol.Arbiter {
		return err
	}
	if err := r.checkEvidenceLimit(beat.Signer); err != nil {
		return err
	}
	if err := r.game.AddHeartbeat(beat); err != nil {
		return err
	}
	if r.saveEvidence(&r.out.Store.Heartbeats, data) {
		r.file.evidence[beat.Signer]++
	}
	return nil
}

func (r *Referee) checkEvidenceLimit(signer protocol.Side) error {
	if r.file.evidence[signer] >= r.file.evidenceLimit {
		return fmt.Errorf("the game has reached its limit of %d heads and heartbeats of %s's", MaxEvidence, signer)
	}
	return nil
}

func (r *Referee) saveEvidence(list *[][]byte, data []byte) (isNew bool) {
	if isNew = r.file.learn(data); isNew {
		*list = append(*list, data)
	}
	return isNew
}

// saveForkEvidence stores the proof of a fork whatever the limits, so that a
// forker can't crowd it out.
func (r *Referee) saveForkEvidence() {
	heads, heartbeats := r.game.ForkEvidence()
	for _, head := range heads {
		r.saveEvidence(&r.out.Store.Heads, head)
	}
	for _, beat := range heartbeats {
		r.saveEvidence(&r.out.Store.Heartbeats, beat)
	}
}
