package referee

import (
	"errors"
	"math"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Writes is what one step adds to the disk. It must get there whole or not at all.
type Writes struct {
	// Genesis is set in a game's first step.
	Genesis  *protocol.Genesis
	Records  []*game.Entry
	Receipts []protocol.Receipt
	// Loose records are on no chain: they wait for others, or are a second branch.
	Loose             []protocol.Record
	Heads, Heartbeats [][]byte
	// Clock, unless 0, is a reading of an online game's clock between receipts.
	Clock clocks.Millis
	// Public, unless nil, is each player's consent.
	Public *[2]bool
	// Attendance, unless nil, is who is there in an online game.
	Attendance *[2]Attendance
}

// Empty reports whether there is nothing to write.
func (w *Writes) Empty() bool {
	return w.Genesis == nil && w.Clock == 0 && w.Public == nil && w.Attendance == nil &&
		len(w.Records)+len(w.Receipts)+len(w.Loose)+len(w.Heads)+len(w.Heartbeats) == 0
}

// Saved is the sum of a game's Writes.
type Saved struct {
	Report     protocol.Report
	Loose      [3][][]byte
	Clock      clocks.Millis
	Public     [2]bool
	Attendance [2]Attendance
}

// Apply adds one step's writes.
func (s *Saved) Apply(w Writes) {
	if w.Genesis != nil {
		s.Report.Genesis = w.Genesis.Bytes
	}
	for _, entry := range w.Records {
		s.Report.Records[entry.Signer] = append(s.Report.Records[entry.Signer], entry.Wire)
	}
	for _, receipt := range w.Receipts {
		s.Report.Receipts = append(s.Report.Receipts, receipt.Bytes())
	}
	for _, record := range w.Loose {
		s.Loose[record.Signer] = append(s.Loose[record.Signer], record.Wire())
	}
	s.Report.Heads = append(s.Report.Heads, w.Heads...)
	s.Report.Heartbeats = append(s.Report.Heartbeats, w.Heartbeats...)
	if w.Clock != 0 {
		s.Clock = w.Clock
	}
	if w.Public != nil {
		s.Public = *w.Public
	}
	if w.Attendance != nil {
		s.Attendance = *w.Attendance
	}
}

// file is what the referee knows of its own disk.
type file struct {
	records    [3]int
	receipts   int
	attendance [2]Attendance
	// known holds the hash of each loose record, head and heartbeat.
	known         map[protocol.Hash]bool
	loose         [3][][]byte
	evidence      [2]int // heads and heartbeats, by signer
	evidenceLimit int
	topHead       [2]protocol.Anchored
	actions       [3]int // records other than ACKs, by signer
}

// saveRecords writes what the game has gained.
func (r *Referee) saveRecords() {
	for signer := range r.file.records {
		chain := r.game.Chain(protocol.Side(signer))
		r.out.Store.Records = append(r.out.Store.Records, chain[r.file.records[signer]:]...)
		r.file.records[signer] = len(chain)
	}
	for ; r.file.receipts < r.game.ReceiptCount(); r.file.receipts++ {
		r.out.Store.Receipts = append(r.out.Store.Receipts, r.game.ReceiptAt(r.file.receipts))
	}
}

// load reads the receipts first, so that each move finds its own at once, and
// the chains before the loose records, so that of two branches the stored one
// stays the chain.
func (r *Referee) load(saved Saved) error {
	r.file.evidenceLimit = math.MaxInt
	defer func() { r.file.evidenceLimit = MaxEvidence }()
	err := errors.Join(r.admitReceipts(saved.Report.Receipts), r.admitEvidence(saved.Report.Heads, saved.Report.Heartbeats))
	waiting, rejection := r.admit(saved.Report.Records)
	if len(waiting) > 0 {
		err = errors.Join(err, errors.New("a chain has a gap"))
	}
	r.saveRecords()
	for signer, list := range saved.Loose {
		for _, wire := range list {
			r.file.keepLoose(protocol.Side(signer), wire)
		}
	}
	r.retryLoose()
	return errors.Join(err, rejection)
}
