package referee

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// MaxActions bounds a player's records other than ACKs, and so the ACKs that it
	// can force from its opponent: whoever floods a game reaches its limit first.
	MaxActions = protocol.MaxRecords/2 - 2
	// MaxChain bounds all of a player's records.
	MaxChain = 2*MaxActions + 2
	// MaxEvidence bounds the heads and heartbeats that one player signed.
	MaxEvidence = 4096
	// maxRejections ends the reading of a list: forgeries must not hold up a game.
	maxRejections = 64
)

func (r *Referee) overLimit(side protocol.Side) bool {
	return r.file.actions[side] > MaxActions || len(r.game.Chain(side)) > MaxChain
}

type candidate struct {
	protocol.Record
	wire []byte
}

// admit offers records in any order, in time proportional to their number. It
// returns those that still wait for others, and the first reason for a rejection.
func (r *Referee) admit(lists [3][][]byte) (waiting []candidate, rejection error) {
	queues, rejection := sortedCandidates(lists)
	rejections := 0
	waits := func(c candidate) bool {
		if rejections >= maxRejections {
			return false
		}
		admission, err := r.offer(c)
		if err != nil {
			rejection, rejections = cmp.Or(rejection, err), rejections+1
		}
		return err == nil && admission == game.Waiting
	}
	var rivals []candidate // they wait, but for a number that is taken: they must not block the queue
	for progress := true; progress; {
		progress = false
		for signer, queue := range queues {
			for ; len(queue) > 0; queue = queue[1:] {
				if waits(queue[0]) {
					if queue[0].Seq > r.game.Held()[signer] {
						break
					}
					rivals = append(rivals, queue[0])
				}
				progress = true
			}
			queues[signer] = queue
		}
	}
	rivals = slices.DeleteFunc(rivals, func(c candidate) bool { return !waits(c) })
	return slices.Concat(queues[0], queues[1], queues[2], rivals), rejection
}

func sortedCandidates(lists [3][][]byte) (queues [3][]candidate, rejection error) {
	for signer, list := range lists {
		for _, wire := range list {
			record, err := protocol.ParseRecord(protocol.Side(signer), wire)
			if err != nil {
				rejection = cmp.Or(rejection, fmt.Errorf("a record of %s's: %w", protocol.Side(signer), err))
				continue
			}
			queues[signer] = append(queues[signer], candidate{record, wire})
		}
		slices.SortStableFunc(queues[signer], func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.Seen, b.Seen))
		})
	}
	return queues, rejection
}

func (r *Referee) offer(c candidate) (game.Admission, error) {
	held := r.game.Held()[c.Signer]
	if c.Seq > held && r.overLimit(c.Signer) {
		return 0, fmt.Errorf("%s has passed the limit of %d records, or %d besides ACKs", c.Signer, MaxChain, MaxActions)
	}
	wasForked := r.game.State().Forked
	admission, err := r.game.Offer(c.Signer, c.wire)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s's record %d: %w", c.Signer, c.Seq, err)
	case r.game.Held()[c.Signer] > held && c.Op != protocol.OpAck:
		r.file.actions[c.Signer]++
	case admission == game.Forked:
		r.saveLoose(c)
	}
	if admission == game.Forked || !wasForked && r.game.State().Forked {
		r.saveForkEvidence()
	}
	return admission, nil
}

// merge is the union of a report with all that is held. Records that still
// wait are kept, since the other player's report may bring what they lack.
func (r *Referee) merge(report protocol.Report) error {
	waiting, err := r.admit(report.Records)
	for _, c := range waiting {
		r.saveLoose(c)
	}
	r.retryLoose()
	return errors.Join(err, r.admitEvidence(report.Heads, report.Heartbeats), r.admitReceipts(report.Receipts))
}

// retryLoose reports nothing: a loose record was stored unchecked, and whoever
// sent one that proves false is no longer there to be told.
func (r *Referee) retryLoose() { _, _ = r.admit(r.file.loose) }

func (r *Referee) saveLoose(c candidate) {
	if len(r.file.loose[c.Signer]) < MaxChain && r.file.keepLoose(c.Signer, c.wire) {
		r.out.Store.Loose = append(r.out.Store.Loose, c.Record)
	}
}

func (f *file) keepLoose(signer protocol.Side, wire []byte) (isNew bool) {
	if isNew = f.learn(append([]byte{'r', byte(signer)}, wire...)); isNew {
		f.loose[signer] = append(f.loose[signer], wire)
	}
	return isNew
}

func (f *file) learn(data []byte) (isNew bool) {
	hash := protocol.Sum(data)
	isNew = !f.known[hash]
	f.known[hash] = true
	return isNew
}
