package protocol

import "pawnterm/clocks"

// Frame is one message on a link: one of the value types in this file.
type Frame interface {
	Type() FrameType
	appendPayload(b []byte) []byte
}

// HelloFrame is the first frame that each side sends.
type HelloFrame struct {
	Version uint8
	Cert    Cert
}

// ChallengeFrame carries what ParseChallenge reads. A rematch is one too.
type ChallengeFrame struct{ Bytes []byte }

// AcceptFrame carries what ParseAccept reads.
type AcceptFrame struct{ Bytes []byte }

// StartFrame carries what ParseStart reads.
type StartFrame struct{ Bytes []byte }

// DeclineFrame turns down or withdraws a request. Text is someone else's: show
// it through Printable.
type DeclineFrame struct {
	Reason DeclineReason
	Text   string
}

// HaveFrame says what the sender holds of a game.
type HaveFrame struct {
	Game   GameID
	Side   Side   // the sender's
	Held   [3]Seq // the length of each chain, by Side
	Public bool   // the sender allows spectators
	Yours  *Head  // optional: the receiver's newest record that the sender holds
}

// RecordFrame carries what ParseRecord reads.
type RecordFrame struct {
	Signer Side
	Wire   []byte
}

// PingFrame is stamped with the sender's game clock.
type PingFrame struct {
	ID uint16
	T  clocks.Millis
}

// PongFrame echoes a ping's stamp, and adds two from the answerer's game clock.
type PongFrame struct {
	ID                   uint16
	Echo, Received, Sent clocks.Millis
}

// HeartbeatFrame carries a heartbeat.
type HeartbeatFrame struct{ Heartbeat Heartbeat }

// HeadFrame carries a head, as evidence of a fork.
type HeadFrame struct{ Head Head }

// ReceiptFrame carries what ParseReceipt reads.
type ReceiptFrame struct{ Bytes []byte }

// ChatFrame carries someone else's text: show it through Printable.
type ChatFrame struct{ Text string }

// EchoFrame measures the round trip outside a game.
type EchoFrame struct{ Token uint32 }

// EchoReplyFrame answers an EchoFrame.
type EchoReplyFrame struct{ Token uint32 }

// WatchFrame asks to follow the receiver's game.
type WatchFrame struct{}

// GenesisFrame carries what ParseGenesis reads.
type GenesisFrame struct{ Bytes []byte }

// NonceFrame carries the arbiter's nonce to the opponent in a hybrid game.
type NonceFrame struct{ Bytes []byte }

// CheckpointFrame carries the signed answer to a NonceFrame back.
type CheckpointFrame struct{ Bytes []byte }

// FaultFrame tells a peer of its mistake. Being optional, it decodes whatever its
// bytes, so Text may not even be UTF-8: show it through Printable.
type FaultFrame struct{ Text string }

// UnknownFrame has a type from FirstOptionalType up. Ignore it.
type UnknownFrame struct {
	Code    FrameType
	Payload []byte
}

// Type implements Frame.
func (HelloFrame) Type() FrameType { return TypeHello }

// Type implements Frame.
func (ChallengeFrame) Type() FrameType { return TypeChallenge }

// Type implements Frame.
func (AcceptFrame) Type() FrameType { return TypeAccept }

// Type implements Frame.
func (StartFrame) Type() FrameType { return TypeStart }

// Type implements Frame.
func (DeclineFrame) Type() FrameType { return TypeDecline }

// Type implements Frame.
func (HaveFrame) Type() FrameType { return TypeHave }

// Type implements Frame.
func (RecordFrame) Type() FrameType { return TypeRecord }

// Type implements Frame.
func (PingFrame) Type() FrameType { return TypePing }

// Type implements Frame.
func (PongFrame) Type() FrameType { return TypePong }

// Type implements Frame.
func (HeartbeatFrame) Type() FrameType { return TypeHeartbeat }

// Type implements Frame.
func (HeadFrame) Type() FrameType { return TypeHead }

// Type implements Frame.
func (ReceiptFrame) Type() FrameType { return TypeReceipt }

// Type implements Frame.
func (ChatFrame) Type() FrameType { return TypeChat }

// Type implements Frame.
func (EchoFrame) Type() FrameType { return TypeEcho }

// Type implements Frame.
func (EchoReplyFrame) Type() FrameType { return TypeEchoReply }

// Type implements Frame.
func (WatchFrame) Type() FrameType { return TypeWatch }

// Type implements Frame.
func (GenesisFrame) Type() FrameType { return TypeGenesis }

// Type implements Frame.
func (NonceFrame) Type() FrameType { return TypeNonce }

// Type implements Frame.
func (CheckpointFrame) Type() FrameType { return TypeCheckpoint }

// Type implements Frame.
func (FaultFrame) Type() FrameType { return TypeFault }

// Type implements Frame.
func (f UnknownFrame) Type() FrameType { return f.Code }
