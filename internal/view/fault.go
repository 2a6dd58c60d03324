package view

import (
	"cmp"
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Fault is a mistake of another program's, and what this device did about it.
type Fault struct {
	Mistake
	Number   int    // counts up through the life of the process
	Peer     string // its name; "" before its HELLO
	Addr     string // "" if the link has none
	Opponent bool   // it is the opponent at the table
	Skipped  int    // faults before this one that came too fast to be shown
}

// Mistake is the part of a Fault that the peer is told too, so its words suit both ends.
type Mistake struct {
	Code   FaultCode
	Action FaultAction
	Cause  string
	// Seq is that of the record at fault, or 0. A bad signature comes with the bytes that were rebuilt.
	Seq          protocol.Seq
	Body, Header []byte
}

// FaultCode says what a mistake is about.
type FaultCode string

// The codes. docs/links.md lists them.
const (
	FaultHandshake FaultCode = "handshake"
	FaultFrame     FaultCode = "frame"
	FaultHello     FaultCode = "hello"
	FaultChallenge FaultCode = "challenge"
	FaultAccept    FaultCode = "accept"
	FaultStart     FaultCode = "start"
	FaultHave      FaultCode = "have"
	FaultRecord    FaultCode = "record"
	FaultSignature FaultCode = "signature"
	FaultVoid      FaultCode = "void"
	FaultPong      FaultCode = "pong"
	FaultFlood     FaultCode = "flood"
	FaultOurs      FaultCode = "ours"
)

// FaultAction is what became of the peer's frame or link.
type FaultAction string

// The actions.
const (
	Refused  FaultAction = "refused"
	Dropped  FaultAction = "dropped"
	Closed   FaultAction = "closed"
	Declined FaultAction = "declined"
	Noted    FaultAction = "noted"
)

// Sentence is the fault for this device's user.
func (f Fault) Sentence() string {
	who := cmp.Or(f.Peer, f.Addr, "a peer")
	opening := map[FaultAction]string{
		Refused: "Refused a connection from ", Dropped: "Dropped a frame from ", Closed: "Closed the link to ",
		Declined: "Declined a request from ", Noted: "A mistake by ",
	}[f.Action] + who
	if f.Code == FaultOurs {
		opening = who + " reports a mistake of ours"
	}
	return opening + ": " + f.Cause + "."
}

// WorthTelling reports whether a person should hear of the fault unasked. A declined
// challenge has its notice, and a stranger must not talk over a game.
func (f Fault) WorthTelling(s *Snapshot) bool {
	hasNotice := f.Code == FaultChallenge && f.Action == Declined
	return !hasNotice && (f.Opponent || s.Table == nil)
}

// Rebuilt is the bytes that a bad signature should have been over, or "".
func (m Mistake) Rebuilt() string {
	if m.Header == nil {
		return ""
	}
	return fmt.Sprintf("body %x header %x", m.Body, m.Header)
}

// Frame tells the peer.
func (m Mistake) Frame() protocol.FaultFrame {
	return protocol.FaultFrame{Text: strings.TrimSpace(fmt.Sprintf("%s: %s. %s", m.Code, m.Cause, m.Rebuilt()))}
}

// Closing is the mistake as one that ends its link.
func (m Mistake) Closing() Mistake {
	m.Action = Closed
	return m
}

// Repeated is a mistake that ends its link, because it is the last of so many.
func (m Mistake) Repeated(times int) Mistake {
	m.Cause = fmt.Sprintf("%d bad signatures; the last: %s", times, m.Cause)
	return m.Closing()
}

const causeCells = 400

func mistake(code FaultCode, action FaultAction, format string, args ...any) Mistake {
	return Mistake{Code: code, Action: action, Cause: protocol.Printable(fmt.Sprintf(format, args...), causeCells)}
}

func recordMistake(code FaultCode, action FaultAction, of game.Ref, format string, args ...any) Mistake {
	m := mistake(code, action, "%s's record %d (%s) %s", of.Signer, of.Seq, of.Op, fmt.Sprintf(format, args...))
	m.Seq = of.Seq
	return m
}

// BadHandshake is a caller that never got a link.
func BadHandshake(cause error) Mistake { return mistake(FaultHandshake, Refused, "%v", cause) }

// BadFraming is a link whose bytes could not be cut into frames.
func BadFraming(cause error) Mistake { return mistake(FaultFrame, Closed, "%v", cause) }

// Undecodable is a frame, or the record in one, that can't be read.
func Undecodable(frame []byte, cause error) Mistake {
	if protocol.LacksSigner(frame) {
		return mistake(FaultFrame, Dropped, "a RECORD does not decode: it lacks the signer byte between its type and its `seq`")
	}
	name := "a frame"
	if len(frame) > 0 {
		name += " of type " + protocol.FrameType(frame[0]).String()
	}
	return mistake(FaultFrame, Dropped, "%s does not decode: %v", name, cause)
}

// NoDatagram is a frame that must keep its place in the order.
func NoDatagram(t protocol.FrameType) Mistake {
	return mistake(FaultFrame, Dropped, "%s came as a datagram, and must go on the stream", t)
}

// OutsideGame is a game's frame on a link that has named no game.
func OutsideGame(t protocol.FrameType) Mistake {
	return mistake(FaultFrame, Closed, "%s came outside a game; send HAVE first", t)
}

// TooMany is a rate limit that was passed.
func TooMany(things string) Mistake { return mistake(FaultFlood, Closed, "too many %s", things) }

// MisplacedHello is a first frame that is no HELLO, or a later one that is.
func MisplacedHello(got protocol.FrameType) Mistake {
	return mistake(FaultHello, Closed, "HELLO must be the first frame, and come once; this is %s", got)
}

// NoHello is a link that stayed silent.
func NoHello(waited clocks.Millis) Mistake {
	return mistake(FaultHello, Closed, "no HELLO came in %d s", waited/clocks.Second)
}

// ForeignHello is a HELLO with somebody else's certificate.
func ForeignHello() Mistake {
	return mistake(FaultHello, Closed, "the certificate is for another key than the link's")
}

// Invalid is a CHALLENGE, an ACCEPT or a START that does not verify.
func Invalid(t protocol.FrameType, action FaultAction, cause error) Mistake {
	return mistake(FaultCode(strings.ToLower(t.String())), action, "the %s is not valid: %v", t, cause)
}

// Unacceptable is a challenge that was declined without asking the user.
func Unacceptable(why string) Mistake { return mistake(FaultChallenge, Declined, "%s", why) }

// ChangedKey is why --accept declines a known name.
const ChangedKey = "this name had another key before; keep the key, or take a new name"

// NoSuchGame is the text of DECLINE 6.
func NoSuchGame(id protocol.GameID) string {
	return fmt.Sprintf("the HAVE names game %s, which was not begun here with its sender on that side", id)
}

// WrongGame is a HAVE for a game that is unknown, from the opponent in another.
func WrongGame(have protocol.HaveFrame, ours protocol.GameID) Mistake {
	return mistake(FaultHave, Declined, "the HAVE names game %s, and ours is %s, the first 16 bytes of H(genesis)", have.Game, ours)
}

// WrongSide is a HAVE whose sender claims the receiver's side.
func WrongSide(have protocol.HaveFrame) Mistake {
	return mistake(FaultHave, Declined, "the HAVE has `side` %d (%s), and its sender plays %s", uint8(have.Side), have.Side, have.Side.Other())
}

// HoldsTooMuch is a HAVE that counts records of ours which don't exist.
func HoldsTooMuch(side protocol.Side, claimed, signed protocol.Seq) Mistake {
	return mistake(FaultHave, Closed, "the HAVE counts records that this device never signed: `held_%s` is %d, and there are %d", side, claimed, signed)
}

// WrongSigner is a new record in the name of somebody who signs none on this link.
func WrongSigner(named, sender protocol.Side) Mistake {
	return mistake(FaultRecord, Dropped, "a RECORD has signer %d (%s), and its sender is %d (%s)", uint8(named), named, uint8(sender), sender)
}

// Rejected is a record that decodes, and can't join its chain.
func Rejected(of game.Ref, cause error) Mistake {
	return recordMistake(FaultRecord, Closed, of, "was rejected: %v", cause)
}

// Gap is a record that names one which has not come. held is the length of each chain.
func Gap(r protocol.Record, held [3]protocol.Seq) Mistake {
	of := game.Ref{Signer: r.Signer, Seq: r.Seq, Op: r.Op}
	if next := held[r.Signer] + 1; r.Seq > next {
		return recordMistake(FaultRecord, Closed, of, "came before one that it follows: record %d is missing or was dropped", next)
	}
	return recordMistake(FaultRecord, Closed, of, "has `seen` %d, and %s has signed only %d", r.Seen, r.Signer.Other(), held[r.Signer.Other()])
}

// BadSignature is a record that does not verify. A Diagnosis that was not made has only its Record.
func BadSignature(d game.Diagnosis) Mistake {
	m := recordMistake(FaultSignature, Dropped, d.Record, "has a signature that does not verify")
	if m.Body, m.Header = d.Body, d.Header; d.Slip != "" {
		m.Cause += ": " + d.Slip
	} else if d.Header != nil {
		m.Cause += ", and no usual slip explains it; compare the body and the header, and check the key"
	}
	return m
}

// BadHeartbeat is one that does not verify.
func BadHeartbeat() Mistake {
	return mistake(FaultSignature, Dropped, "a heartbeat's signature does not verify as its sender's, over %q genesis_hash signer:u8 seq:u32 at:u32", protocol.HeartbeatTag)
}

// Futile is a record that had no effect even in the game as its signer had seen it.
func Futile(e *game.Entry, why string, seen *game.State) Mistake {
	switch legal := len(seen.Position.Legal()); {
	case e.Op.IsMove() && int(e.Op) >= legal && seen.Phase == game.Running:
		why += fmt.Sprintf(" (the code is %d, and there are %d legal moves in %s)", uint8(e.Op), legal, seen.Position.FEN())
	case e.Op == protocol.OpEnd && seen.Phase != game.Running && e.Outcome() != seen.Outcome:
		why += fmt.Sprintf(" (it says %s, and must say %s)", outcomeWithCodes(e.Outcome()), outcomeWithCodes(seen.Outcome))
	}
	return recordMistake(FaultVoid, Noted, e.Ref(), "is void: %s", why)
}

func outcomeWithCodes(o protocol.Outcome) string {
	return fmt.Sprintf("%s %s, args %x", o.Result, o.Termination, o.Args())
}

// NoPong is a peer that is there, and ignores pings.
func NoPong() Mistake {
	return mistake(FaultPong, Noted, "no PING has been answered with a PONG, so the link counts as down")
}

// Reported is the peer's complaint about this device.
func Reported(frame protocol.FaultFrame) Mistake { return mistake(FaultOurs, Noted, "%s", frame.Text) }
