package protocol

import "encoding/binary"

// EncodeFrame is the inverse of ParseFrame. The link adds the length in front.
// Text is cut to MaxChat, so that it can't make the peer close the link.
func EncodeFrame(f Frame) []byte {
	const usual = 96
	return f.appendPayload(append(make([]byte, 0, usual), byte(f.Type())))
}

func (f HelloFrame) appendPayload(b []byte) []byte {
	return append(append(b, f.Version), f.Cert.Bytes()...)
}

func (f DeclineFrame) appendPayload(b []byte) []byte {
	return append(append(b, byte(f.Reason)), clip(f.Text, MaxChat)...)
}

func (f HaveFrame) appendPayload(b []byte) []byte {
	b = append(append(b, f.Game[:]...), byte(f.Side))
	for _, held := range f.Held {
		b = appendVarint32(b, held)
	}
	b = append(b, havePublic*bit(f.Public))
	if f.Yours != nil {
		b = append(b, f.Yours.Bytes()...)
	}
	return b
}

func (f RecordFrame) appendPayload(b []byte) []byte {
	return append(append(b, byte(f.Signer)), f.Wire...)
}

func (f PingFrame) appendPayload(b []byte) []byte {
	return appendU32(binary.BigEndian.AppendUint16(b, f.ID), f.T)
}

func (f PongFrame) appendPayload(b []byte) []byte {
	b = appendU32(binary.BigEndian.AppendUint16(b, f.ID), f.Echo)
	return appendU32(appendU32(b, f.Received), f.Sent)
}

func (f ChallengeFrame) appendPayload(b []byte) []byte  { return append(b, f.Bytes...) }
func (f AcceptFrame) appendPayload(b []byte) []byte     { return append(b, f.Bytes...) }
func (f StartFrame) appendPayload(b []byte) []byte      { return append(b, f.Bytes...) }
func (f HeartbeatFrame) appendPayload(b []byte) []byte  { return append(b, f.Heartbeat.Bytes()...) }
func (f HeadFrame) appendPayload(b []byte) []byte       { return append(b, f.Head.Bytes()...) }
func (f ReceiptFrame) appendPayload(b []byte) []byte    { return append(b, f.Bytes...) }
func (f ChatFrame) appendPayload(b []byte) []byte       { return append(b, clip(f.Text, MaxChat)...) }
func (f EchoFrame) appendPayload(b []byte) []byte       { return appendU32(b, f.Token) }
func (f EchoReplyFrame) appendPayload(b []byte) []byte  { return appendU32(b, f.Token) }
func (WatchFrame) appendPayload(b []byte) []byte        { return b }
func (f GenesisFrame) appendPayload(b []byte) []byte    { return append(b, f.Bytes...) }
func (f NonceFrame) appendPayload(b []byte) []byte      { return append(b, f.Bytes...) }
func (f CheckpointFrame) appendPayload(b []byte) []byte { return append(b, f.Bytes...) }
func (f FaultFrame) appendPayload(b []byte) []byte      { return append(b, f.Text...) }
func (f UnknownFrame) appendPayload(b []byte) []byte    { return append(b, f.Payload...) }
