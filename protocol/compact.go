package protocol

import (
	"encoding/binary"
	"fmt"
	"slices"

	"pawnterm/clocks"
)

// Compact is a game with only the last signature of each player's chain.
type Compact struct {
	Chains [2][]Record // by Side, from seq 1
	Report Report      // the genesis, and all that keeps its signatures
}

// MaxCompactHeader is the most bytes that CompactSize needs.
const MaxCompactHeader = len(compactTag) + binary.MaxVarintLen32

func (r *Report) compactLists() []*[][]byte {
	return []*[][]byte{&r.Records[White], &r.Records[Black], &r.Records[Arbiter], &r.Receipts, &r.Heads, &r.Heartbeats}
}

// Bytes encodes c. It states its own size, so several may be joined in one file.
func (c Compact) Bytes() []byte {
	body := appendBlob(nil, c.Report.Genesis)
	for _, chain := range c.Chains {
		body = appendChain(body, chain)
	}
	for _, list := range c.Report.compactLists() {
		body = AppendVarint(body, uint64(len(*list)))
		for _, entry := range *list {
			body = appendBlob(body, entry)
		}
	}
	return appendBlob([]byte(compactTag), body)
}

func appendBlob(dst, blob []byte) []byte {
	return append(AppendVarint(dst, uint64(len(blob))), blob...)
}

func appendChain(dst []byte, chain []Record) []byte {
	dst = AppendVarint(dst, uint64(len(chain)))
	if len(chain) == 0 {
		return dst
	}
	var before Record
	for _, rec := range chain {
		// The differences wrap around, as a dishonest chain's seen and at may fall.
		dst = appendVarint32(appendVarint32(dst, rec.Seen-before.Seen), rec.At-before.At)
		dst, before = append(append(dst, byte(rec.Op)), rec.Args...), rec
	}
	return append(dst, before.Sig[:]...)
}

// CompactSize is the size in bytes of the compact game that begins with prefix.
func CompactSize(prefix []byte) (int, error) {
	r := reader{data: prefix}
	size := r.compactHeader()
	if !r.ok() {
		return 0, r.err
	}
	return r.pos + size, nil
}

func (r *reader) compactHeader() (size int) {
	r.tag(compactTag)
	n := r.varint("size")
	if n > MaxReportBytes {
		r.fail(fmt.Errorf("the game is over the limit of %d MiB", MaxReportBytes>>20))
		return 0
	}
	return int(n)
}

// ParseCompact expands one compact game. Each signature that was left out is
// zeros in the result, and nothing in it has been checked.
func ParseCompact(data []byte) (Report, error) {
	r := reader{data: data}
	return finished(&r, r.compact())
}

func (r *reader) compact() (report Report) {
	if size := r.compactHeader(); r.ok() && size != r.left() {
		r.fail(fmt.Errorf("it says %s, and %d follow", byteCount(size), r.left()))
	}
	report.Genesis = r.blob("genesis")
	report.Records[White], report.Records[Black] = r.chain(White), r.chain(Black)
	entries := len(report.Records[White]) + len(report.Records[Black])
	for _, list := range report.compactLists() {
		n := r.count(MaxReportEntries - entries)
		for entries += n; n > 0 && r.ok(); n-- {
			*list = append(*list, r.blob("entry"))
		}
	}
	return report
}

// count reads the length of a list, which can't exceed the bytes that are left.
func (r *reader) count(limit int) int {
	n := r.varint("count")
	if limit = min(limit, r.left()); n > uint64(limit) {
		r.fail(fmt.Errorf("%d is over the limit of %d", n, limit))
		return 0
	}
	return int(n)
}

func (r *reader) blob(name string) []byte { return r.take(name, r.count(MaxReportBytes)) }

func (r *reader) chain(signer Side) [][]byte {
	defer r.leave(r.enter(signer.String()))
	n := r.count(MaxRecords)
	wires := slices.Grow([][]byte(nil), n)
	rec := Record{Signer: signer}
	for len(wires) < n && r.ok() {
		rec.Seq++
		rec.Seen += Seq(r.varint32("seen_delta"))
		rec.At = clocks.Millis(uint32(rec.At) + r.varint32("at_delta"))
		if rec.Op, rec.Args = r.opAndArgs(signer); len(wires) == n-1 {
			rec.Sig = r.sig()
		}
		wires = append(wires, rec.Wire())
	}
	return wires
}
