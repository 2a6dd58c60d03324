package protocol

import "fmt"

// ParseFrame reads a frame without its length prefix. Where the frame's type
// holds bare bytes, those are left for their own parser, which needs the game
// or the handshake so far.
func ParseFrame(data []byte) (Frame, error) {
	r := reader{data: data}
	return finished(&r, r.frame())
}

func (r *reader) frame() Frame {
	if r.left() > MaxFrame {
		r.fail(fmt.Errorf("a frame of %d bytes is over the limit of %d", r.left(), MaxFrame))
	}
	switch t := readCode[FrameType](r, "type"); t {
	case TypeHello:
		return r.hello()
	case TypeChallenge:
		return ChallengeFrame{r.rest("challenge")}
	case TypeAccept:
		return AcceptFrame{r.rest("accept")}
	case TypeStart:
		return StartFrame{r.rest("start")}
	case TypeDecline:
		return DeclineFrame{readCode[DeclineReason](r, "reason"), r.chat()}
	case TypeHave:
		return r.have()
	case TypeRecord:
		return RecordFrame{readCodeIn(r, "signer", White, Arbiter), r.rest("wire")}
	case TypePing:
		return r.ping()
	case TypePong:
		return r.pong()
	case TypeHeartbeat:
		return HeartbeatFrame{r.heartbeat()}
	case TypeHead:
		return HeadFrame{r.head()}
	case TypeReceipt:
		return ReceiptFrame{r.rest("receipt")}
	case TypeChat:
		return ChatFrame{r.chat()}
	case TypeEcho:
		return EchoFrame{r.u32("token")}
	case TypeEchoReply:
		return EchoReplyFrame{r.u32("token")}
	case TypeWatch:
		return WatchFrame{}
	case TypeGenesis:
		return GenesisFrame{r.rest("genesis")}
	case TypeNonce:
		return NonceFrame{r.rest("nonce")}
	case TypeCheckpoint:
		return CheckpointFrame{r.rest("checkpoint")}
	case TypeFault:
		text := string(r.rest("text"))
		if r.traced() {
			r.means(Printable(text, MaxFrame))
		}
		return FaultFrame{text}
	default:
		r.require(t >= FirstOptionalType, "no frame has this type")
		return UnknownFrame{t, r.rest("payload")}
	}
}

// LacksSigner reports whether a RECORD frame that does not decode would do so with a signer byte put in.
func LacksSigner(frame []byte) bool {
	if len(frame) == 0 || FrameType(frame[0]) != TypeRecord {
		return false
	}
	_, err := ParseRecord(White, frame[1:])
	return err == nil
}

func (r *reader) hello() HelloFrame {
	version := r.u8("version")
	if version != Version {
		r.fail(fmt.Errorf("the peer speaks version %d and this program %d: update the older one", version, Version))
	}
	return HelloFrame{version, r.cert()}
}

func (r *reader) have() (f HaveFrame) {
	copy(f.Game[:], r.take("game_id", len(f.Game)))
	f.Side = readCodeIn(r, "side", White, Black)
	f.Held = [...]Seq{Seq(r.varint32("held_white")), Seq(r.varint32("held_black")), Seq(r.varint32("held_arbiter"))}
	if f.Public = r.u8("flags")&havePublic != 0; f.Public {
		r.means("public")
	}
	if r.left() > 0 {
		defer r.leave(r.enter("yours"))
		head := r.head()
		f.Yours = &head
	}
	return f
}

func (r *reader) ping() PingFrame { return PingFrame{r.u16("id"), r.millis(r.u32("t"))} }

func (r *reader) pong() PongFrame {
	return PongFrame{r.u16("id"), r.millis(r.u32("t_echo")), r.millis(r.u32("t_rx")), r.millis(r.u32("t_tx"))}
}

func (r *reader) chat() string {
	text := r.rest("text")
	if len(text) > MaxChat {
		r.fail(fmt.Errorf("%d bytes of text are over the limit of %d", len(text), MaxChat))
	}
	return r.text(text)
}
