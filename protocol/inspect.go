package protocol

import (
	"errors"
	"fmt"
	"slices"
)

// Kind names a sort of message, for Inspect.
type Kind string

// The kinds of message.
const (
	KindCert          Kind = "cert"
	KindChallenge     Kind = "challenge"
	KindAccept        Kind = "accept"
	KindStart         Kind = "start"
	KindGenesis       Kind = "genesis"
	KindHeader        Kind = "header"
	KindReceipt       Kind = "receipt"
	KindCompact       Kind = "compact"
	KindFrame         Kind = "frame"
	KindRecord        Kind = "record"
	KindArbiterRecord Kind = "arbiter-record"
	KindHead          Kind = "head"
	KindHeartbeat     Kind = "heartbeat"
	KindCheckpoint    Kind = "checkpoint"
	KindBody          Kind = "body"
	KindArbiterBody   Kind = "arbiter-body"
	KindProfile       Kind = "profile"
	KindPing          Kind = "ping"
	KindPong          Kind = "pong"
)

// layout is how to read one kind. Where bytes fit several, the first wins.
type layout struct {
	kind Kind
	tag  string
	read func(*reader)
}

var layouts = []layout{
	{KindCert, certTag, func(r *reader) { r.cert() }},
	{KindChallenge, challengeTag, func(r *reader) { r.challenge(toPlay) }},
	{KindAccept, acceptTag, func(r *reader) { r.accept(nil) }},
	{KindStart, startTag, func(r *reader) { r.startAfter(nil, nil) }},
	{KindGenesis, challengeTag, func(r *reader) { r.genesis() }},
	{KindHeader, headerTag, (*reader).header},
	{KindReceipt, receiptTag, func(r *reader) { r.receipt() }},
	{KindCompact, compactTag, (*reader).wholeCompact},
	{KindFrame, "", (*reader).wholeFrame},
	{KindRecord, "", func(r *reader) { r.record(White) }},
	{KindArbiterRecord, "", func(r *reader) { r.record(Arbiter) }},
	{KindHead, "", func(r *reader) { r.head() }},
	{KindHeartbeat, "", func(r *reader) { r.heartbeat() }},
	{KindCheckpoint, "", func(r *reader) { r.checkpoint() }},
	{KindBody, "", func(r *reader) { r.body(White) }},
	{KindArbiterBody, "", func(r *reader) { r.body(Arbiter) }},
	{KindProfile, "", func(r *reader) { r.profile(toReplay) }},
	{KindPing, "", func(r *reader) { r.ping() }},
	{KindPong, "", func(r *reader) { r.pong() }},
}

// Kinds lists what Inspect reads.
func Kinds() []Kind {
	kinds := make([]Kind, len(layouts))
	for i, l := range layouts {
		kinds[i] = l.kind
	}
	return kinds
}

// ParseKind reads the name of a kind.
func ParseKind(text string) (Kind, error) {
	names := make([]string, len(layouts))
	for i, l := range layouts {
		names[i] = string(l.kind)
	}
	i, err := named[uint8](names, "kind of message", text)
	if err != nil {
		return "", err
	}
	return layouts[i].kind, nil
}

// Inspection is a message taken apart.
type Inspection struct {
	Kind    Kind
	Fields  []Field      // in order and without gaps, as far as the bytes could be read
	Derived []Fact       // what follows from a good message, such as its hash
	Err     *DecodeError // nil for a good message
	Also    []Kind       // from Detect: other kinds that the bytes are good as
	Guessed bool         // from Detect: the bytes fit no kind and have no tag
}

// Fact is a value that is computed from a message.
type Fact struct{ Name, Value string }

// Inspect lists the fields of a message, using the parsers that games use. It
// checks each signature whose key and signed bytes are in the message.
func Inspect(kind Kind, data []byte) Inspection {
	for _, l := range layouts {
		if l.kind == kind {
			return l.inspect(data)
		}
	}
	return Inspection{Kind: kind, Err: &DecodeError{Cause: errors.New("no such kind of message")}}
}

func (l layout) inspect(data []byte) Inspection {
	in := Inspection{Kind: l.kind}
	r := reader{data: data, trace: &in.Fields}
	l.read(&r)
	if r.finish() == nil {
		in.Derived = derive(l.kind, data)
	}
	in.Err = r.err
	return in
}

// wholeFrame also reads the message inside, which ParseFrame leaves as bytes.
func (r *reader) wholeFrame() {
	var inside func()
	switch f := r.frame().(type) {
	case ChallengeFrame:
		inside = func() { r.challenge(toPlay) }
	case AcceptFrame:
		inside = func() { r.accept(nil) }
	case StartFrame:
		inside = func() { r.startAfter(nil, nil) }
	case GenesisFrame:
		inside = func() { r.genesis() }
	case RecordFrame:
		inside = func() { r.record(f.Signer) }
	case ReceiptFrame:
		inside = func() { r.receipt() }
	case NonceFrame:
		inside = func() { r.nonce("nonce") }
	case CheckpointFrame:
		inside = func() { r.checkpoint() }
	}
	if inside != nil && r.traced() {
		r.pos, *r.trace = r.start, (*r.trace)[:len(*r.trace)-1]
		inside()
	}
}

// wholeCompact also reads the genesis, which ParseCompact leaves as bytes.
func (r *reader) wholeCompact() {
	if r.compact(); !r.traced() {
		return
	}
	i := slices.IndexFunc(*r.trace, func(f Field) bool { return f.Name == "genesis" })
	whole, after := (*r.trace)[i], slices.Clone((*r.trace)[i+1:])
	*r.trace = (*r.trace)[:i]
	inside := reader{data: r.data[:whole.Offset+whole.Length], pos: whole.Offset, trace: r.trace}
	if inside.genesis(); inside.finish() == nil {
		*r.trace = append(*r.trace, after...)
	}
	r.err = inside.err
}

func derive(kind Kind, data []byte) []Fact {
	switch kind {
	case KindChallenge, KindAccept, KindReceipt, KindBody, KindArbiterBody:
		return []Fact{{"hash", Sum(data).String()}}
	case KindHeader:
		return []Fact{{"record_id", Header(data).ID().String()}}
	case KindGenesis:
		g := (&reader{data: data}).genesis()
		return []Fact{
			{"genesis_hash", g.Hash.String()},
			{"game_id", g.ID.String()},
			{"white", Printable(g.Players[White].User, MaxChat)},
			{"black", Printable(g.Players[Black].User, MaxChat)},
			{"time", fmt.Sprintf("%s %s", g.Terms.Time, g.Terms.Time.Speed())},
			{"challenger", g.Challenger.String()},
		}
	default:
		return nil
	}
}
