package game

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"pawnterm/keys"
	"pawnterm/protocol"
)

// These two are faults of the chain of receipts. The receipt itself is kept.
var (
	ErrReceiptGap    = errors.New("the chain of receipts has a gap")
	ErrReceiptBranch = errors.New("the chain of receipts branches")
)

var errOffChain = errors.New("it names a head that is not on the chain")

type receipt struct {
	protocol.Receipt
	offChain bool
}

type receipts struct {
	list   []*receipt    // by number
	byHead [2][]*receipt // the same, by the seq that they name for each side
}

func compareReceipts(a, b *receipt) int {
	if order := cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.ServerTime, b.ServerTime)); order != 0 {
		return order
	}
	hashA, hashB := a.Hash(), b.Hash()
	return bytes.Compare(hashA[:], hashB[:])
}

// AddReceipt takes a receipt in any order. With ErrReceiptGap or
// ErrReceiptBranch it is kept; any other error means that it is rejected.
func (g *Game) AddReceipt(data []byte) error {
	defer g.catchUp()
	r, err := g.checkReceipt(data)
	if err != nil {
		return err
	}
	return g.addReceipt(r)
}

// SignReceipt makes and adds the arbiter's next receipt, for the heads given.
func (g *Game) SignReceipt(key *keys.Private, r protocol.Receipt) (protocol.Receipt, error) {
	defer g.catchUp()
	if err := g.checkKey(protocol.Arbiter, key); err != nil {
		return r, err
	}
	r.KeyID, r.Genesis, r.Number, r.Prev = g.genesis.Players[protocol.White].KeyID, g.genesis.Hash, 1, protocol.Hash{}
	if n := len(g.receipts.list); n > 0 {
		r.Number, r.Prev = g.receipts.list[n-1].Number+1, g.receipts.list[n-1].Hash()
	}
	r = r.SignedBy(key)
	return r, g.addReceipt(&receipt{Receipt: r})
}

func (g *Game) checkReceipt(data []byte) (*receipt, error) {
	r, err := protocol.ParseReceipt(data)
	switch {
	case err != nil:
		err = fmt.Errorf("it does not decode: %w", err)
	case r.Genesis != g.genesis.Hash:
		err = errors.New("it is for another game")
	default:
		err = g.verify(protocol.Arbiter, r.Signed(), r.Sig)
	}
	return &receipt{Receipt: r}, g.pool.reject(item{"receipt", protocol.Arbiter, protocol.Seq(r.Number)}, data, err)
}

func (g *Game) addReceipt(r *receipt) error {
	i, found := slices.BinarySearchFunc(g.receipts.list, r, compareReceipts)
	switch {
	case found:
		return nil
	case len(g.receipts.list) >= protocol.MaxReportEntries:
		return fmt.Errorf("%w of %d receipts", ErrLimit, protocol.MaxReportEntries)
	}
	g.receipts.insert(i, r)
	if r.offChain = g.offChain(r); r.offChain {
		return errOffChain
	}
	if i == len(g.receipts.list)-1 {
		g.restampAfter(g.rules.stamps.extend(&r.Receipt))
		return g.receipts.faultBefore(i)
	}
	g.restamp()
	if after := g.receipts.faultBefore(i + 1); errors.Is(after, ErrReceiptBranch) {
		return after
	}
	return g.receipts.faultBefore(i)
}

func (rs *receipts) insert(i int, r *receipt) {
	rs.list = slices.Insert(rs.list, i, r)
	for _, side := range players {
		rs.byHead[side] = slices.Insert(rs.byHead[side], rs.upTo(side, r.Heads[side].Seq), r)
	}
}

// upTo counts the receipts that name no later record of side's than seq.
func (rs *receipts) upTo(side protocol.Side, seq protocol.Seq) int {
	list := rs.byHead[side]
	return sort.Search(len(list), func(i int) bool { return list[i].Heads[side].Seq > seq })
}

// naming lists the receipts that name a record's slot.
func (rs *receipts) naming(s slot) []*receipt {
	if s.signer == protocol.Arbiter {
		return nil
	}
	return rs.byHead[s.signer][rs.upTo(s.signer, s.seq-1):rs.upTo(s.signer, s.seq)]
}

// faultBefore says why a receipt does not follow the one before it in the list.
func (rs *receipts) faultBefore(i int) error {
	r, before, hashBefore := rs.list[i], &receipt{}, protocol.Hash{}
	if i > 0 {
		before, hashBefore = rs.list[i-1], rs.list[i-1].Hash()
	}
	switch {
	case r.Number == before.Number:
		return fmt.Errorf("%w: two have number %d", ErrReceiptBranch, r.Number)
	case r.Number > before.Number+1:
		return fmt.Errorf("%w: %d missing before number %d", ErrReceiptGap, r.Number-before.Number-1, r.Number)
	case r.Prev != hashBefore:
		return fmt.Errorf("%w: number %d follows another receipt than the one held", ErrReceiptBranch, r.Number)
	}
	return nil
}

// offChain reports whether a receipt names another record than the only one
// known in that slot. Where a player forked, the arbiter may have had either.
func (g *Game) offChain(r *receipt) bool {
	for _, side := range players {
		s := slot{side, r.Heads[side].Seq}
		if id, sole := g.soleRecord(s); sole && id != r.Heads[side].ID {
			return true
		}
	}
	return false
}

func (g *Game) soleRecord(s slot) (id protocol.Hash, sole bool) {
	for e := range g.versions(s) {
		if sole {
			return id, false
		}
		id, sole = e.ID, true
	}
	return id, sole && !slices.ContainsFunc(g.evidence.heads[s], func(h signedHead) bool { return h.id != id })
}

// recheckReceipts is called when more is known of a slot.
func (g *Game) recheckReceipts(s slot) {
	if len(g.branches.at[s]) > 2 {
		return // the slot was past checking already
	}
	changed := false
	for _, r := range g.receipts.naming(s) {
		was := r.offChain
		r.offChain = g.offChain(r)
		changed = changed || r.offChain != was
	}
	if changed {
		g.restamp()
	}
}

// Receipts lists the receipts that are not rejected, by number.
func (g *Game) Receipts() (list []protocol.Receipt) {
	for _, r := range g.receipts.list {
		if !r.offChain {
			list = append(list, r.Receipt)
		}
	}
	return list
}

// ReceiptCount is how many receipts the game keeps, also those that name a head off the chain.
func (g *Game) ReceiptCount() int { return len(g.receipts.list) }

// ReceiptAt is one of those, in the order of their numbers, from 0.
func (g *Game) ReceiptAt(i int) protocol.Receipt { return g.receipts.list[i].Receipt }

// ReceiptFaults lists the gaps and the branches in the chain of receipts.
func (g *Game) ReceiptFaults() (faults []error) {
	for i := range g.receipts.list {
		if err := g.receipts.faultBefore(i); err != nil {
			faults = append(faults, err)
		}
	}
	return faults
}
