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
		if l.tag != "" {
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
	// Any bytes make an opaque frame, so that reading gives way to all others.
	if len(fits) > 1 && fits[0].Kind == KindFrame && FrameType(data[0]).opaque() {
		fits = fits[1:]
	}
	for _, other := range fits[1:] {
		fits[0].Also = append(fits[0].Also, other.Kind)
	}
	return fits[0]
}

func (t FrameType) opaque() bool {
	return t == TypeNonce || t == TypeCheckpoint || t >= FirstOptionalType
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
		shortestSigned = 32 // half a signature: anything shorter was hardly signed
		nearHead       = 90 // between the longest player's record and the shortest head
		frameOpening   = 2  // bytes that often pass for a frame's by chance
	)
	asFrame := Inspect(KindFrame, data).Err
	switch {
	case len(data) < shortestSigned, asFrame.Field != "" && asFrame.Offset > frameOpening:
		return KindFrame
	case len(data) >= nearHead && Side(data[0]) <= Arbiter:
		return KindHead
	case Side(data[0]) == White: // no record has seq 0
		return KindHeartbeat
	}
	return KindRecord
}
