package protocol

import (
	"bytes"
	"slices"
)

// Detect is Inspect for bytes of an unknown kind. A tag settles the kind.
// Messages without one are told apart by which parsers accept them.
func Detect(data []byte) Inspection {
	if kind, tagged := kindByTag(data); tagged {
		return Inspect(kind, data)
	}
	var fits []Inspection
	for _, l := range layouts {
		if l.tag != "" || vacuous(l.kind, data) {
			continue
		}
		if in := l.inspect(data); in.Err == nil {
			fits = append(fits, in)
		}
	}
	if len(fits) == 0 {
		in := Inspect(nearestKind(data), data)
		in.Guessed = true
		return in
	}
	for _, other := range fits[1:] {
		fits[0].Also = append(fits[0].Also, other.Kind)
	}
	return fits[0]
}

// shortestSigned is half a signature: anything shorter was hardly a signed message.
const shortestSigned = 32

// vacuous picks out the readings that any bytes pass, where they would hide a
// damaged message: a record as a frame of unknown type, a PING frame as a bare ping.
func vacuous(kind Kind, data []byte) bool {
	if len(data) == 0 {
		return false
	}
	switch first := FrameType(data[0]); kind {
	case KindFrame:
		return first >= FirstOptionalType && len(data) >= shortestSigned
	case KindPing:
		return first == TypePing
	case KindPong:
		return first == TypePong
	default:
		return false
	}
}

// kindByTag ignores a tag's version, so that a wrong one is named as the fault.
func kindByTag(data []byte) (Kind, bool) {
	const versionDigits = 2
	i := slices.IndexFunc(layouts, func(l layout) bool {
		return l.tag != "" && bytes.HasPrefix(data, []byte(l.tag[:len(l.tag)-versionDigits]))
	})
	if i < 0 {
		return "", false
	}
	if layouts[i].kind == KindChallenge && bytes.Contains(data, []byte(acceptTag)) && Inspect(KindChallenge, data).Err != nil {
		return KindGenesis, true
	}
	return layouts[i].kind, true
}

// nearestKind guesses what bytes that fit nothing were meant to be.
func nearestKind(data []byte) Kind {
	const (
		nearHead     = 90 // between the longest player's record and the shortest head
		frameOpening = 2  // bytes that often pass for a frame's by chance
	)
	asFrame := Inspect(KindFrame, data).Err
	switch {
	case len(data) < shortestSigned, asFrame != nil && asFrame.Field != "" && asFrame.Offset > frameOpening:
		return KindFrame
	case len(data) >= nearHead && Side(data[0]) <= Arbiter:
		return KindHead
	case Side(data[0]) == White: // no record has seq 0
		return KindHeartbeat
	}
	return KindRecord
}
