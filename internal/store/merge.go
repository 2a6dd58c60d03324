package store

import (
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/cryptobyte"

	"pawnterm/internal/store/db"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// merge is the union of two reports of one game, and whether more added anything.
func merge(held, more protocol.Report) (union protocol.Report, grew bool) {
	union.Genesis = held.Genesis
	if held.Genesis == nil {
		union.Genesis = more.Genesis
	}
	heldLists, moreLists, lists := db.ListsOf(&held), db.ListsOf(&more), db.ListsOf(&union)
	for kind, list := range lists {
		*list = distinct(slices.Concat(*heldLists[kind], *moreLists[kind]))
	}
	preferSigned(&union)
	for kind, list := range lists {
		grew = grew || !covers(*heldLists[kind], *list)
	}
	return union, grew
}

func distinct(entries [][]byte) [][]byte {
	seen := make(map[string]bool, len(entries))
	return slices.DeleteFunc(entries, func(entry []byte) bool {
		repeated := seen[string(entry)]
		seen[string(entry)] = true
		return repeated
	})
}

func covers(held, entries [][]byte) bool {
	if len(held) == 0 {
		return len(entries) == 0
	}
	known := make(map[string]bool, len(held))
	for _, entry := range held {
		known[string(entry)] = true
	}
	return !slices.ContainsFunc(entries, func(entry []byte) bool { return !known[string(entry)] })
}

// preferSigned drops the records of a compact game that are also there with
// their signature. Not after a fork: on two branches, equal bytes can be
// different records.
func preferSigned(report *protocol.Report) {
	if !hasUnsigned(*report) {
		return
	}
	var signed [len(report.Records)]map[protocol.Seq]bool
	for side, wires := range report.Records {
		signed[side] = map[protocol.Seq]bool{}
		first := map[protocol.Seq][]byte{}
		for _, wire := range wires {
			seq := seqOf(wire)
			if other, taken := first[seq]; taken && !db.SameRecord(other, wire) {
				return
			}
			first[seq], signed[side][seq] = wire, signed[side][seq] || !unsigned(wire)
		}
	}
	for side, wires := range report.Records {
		report.Records[side] = slices.DeleteFunc(wires, func(wire []byte) bool { return unsigned(wire) && signed[side][seqOf(wire)] })
	}
}

func seqOf(wire []byte) protocol.Seq {
	seq, _ := binary.Uvarint(wire)
	return protocol.Seq(seq)
}

func unsigned(wire []byte) bool {
	at := len(wire) - len(keys.Signature{})
	return at > 0 && keys.Signature(wire[at:]) == keys.Signature{}
}

func hasUnsigned(report protocol.Report) bool {
	return slices.ContainsFunc(report.Records[protocol.White], unsigned) || slices.ContainsFunc(report.Records[protocol.Black], unsigned)
}

// pack writes a verified report, less its genesis, as one blob: for each entry
// its kind (see db.ListsOf) and its length, a byte each, and then the entry. No message
// of a report is longer than a receipt's 254 bytes.
func pack(report protocol.Report) ([]byte, error) {
	packed := cryptobyte.NewBuilder([]byte{})
	for kind, entries := range db.ListsOf(&report) {
		for _, entry := range *entries {
			packed.AddUint8(uint8(kind))
			packed.AddUint8LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes(entry) })
		}
	}
	return packed.Bytes()
}

func unpack(packed cryptobyte.String) (report protocol.Report, err error) {
	lists := db.ListsOf(&report)
	for !packed.Empty() {
		var kind uint8
		var entry cryptobyte.String
		if !packed.ReadUint8(&kind) || int(kind) >= len(lists) || !packed.ReadUint8LengthPrefixed(&entry) {
			return protocol.Report{}, db.ErrDamaged
		}
		*lists[kind] = append(*lists[kind], slices.Clip(entry))
	}
	return report, nil
}
