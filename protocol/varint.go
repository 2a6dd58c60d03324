package protocol

import (
	"encoding/binary"
	"errors"
)

var (
	errVarintCut   = errors.New("the input ends before the varint does")
	errVarintHuge  = errors.New("the varint does not fit 64 bits")
	errVarintLoose = errors.New("the varint is not in its shortest form")
)

// AppendVarint appends v as unsigned LEB128.
func AppendVarint(dst []byte, v uint64) []byte { return binary.AppendUvarint(dst, v) }

// ParseVarint reads the varint at the start of data and says how many bytes it
// took. Only the shortest form is accepted, so that a value has one encoding.
func ParseVarint(data []byte) (v uint64, size int, err error) {
	v, size = binary.Uvarint(data)
	switch {
	case size == 0:
		return 0, 0, errVarintCut
	case size < 0:
		return 0, 0, errVarintHuge
	case size > 1 && data[size-1] == 0:
		return 0, 0, errVarintLoose
	}
	return v, size, nil
}
