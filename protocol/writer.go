package protocol

import (
	"encoding/binary"
	"math"
	"strings"

	"pawnterm/keys"
)

// appendU32 and appendVarint32 cut a value alike, so that a record's wire form
// and its body can never disagree.
func appendU32[T ~uint32 | ~int64](dst []byte, v T) []byte {
	return binary.BigEndian.AppendUint32(dst, uint32(v))
}

func appendVarint32[T ~uint32 | ~int64](dst []byte, v T) []byte {
	return AppendVarint(dst, uint64(uint32(v)))
}

func appendStr(dst []byte, s string) []byte {
	s = clip(s, math.MaxUint8)
	return append(append(dst, byte(len(s))), s...)
}

// appendSig signs all of msg.
func appendSig(msg []byte, key *keys.Private) []byte {
	sig := key.Sign(msg)
	return append(msg, sig[:]...)
}

// clip makes s valid UTF-8 of at most limit bytes, which a peer will accept.
func clip(s string, limit int) string {
	return strings.ToValidUTF8(s[:min(len(s), limit)], "")
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
