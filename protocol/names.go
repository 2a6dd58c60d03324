package protocol

import (
	"fmt"
	"strings"

	"pawnterm/clocks"
)

var (
	opNames = [256]string{
		OpResign: "RESIGN", OpDrawOffer: "DRAW_OFFER", OpDrawAccept: "DRAW_ACCEPT", OpDrawDecline: "DRAW_DECLINE",
		OpTakebackOffer: "TAKEBACK_OFFER", OpTakebackAccept: "TAKEBACK_ACCEPT", OpTakebackDecline: "TAKEBACK_DECLINE",
		OpAbort: "ABORT", OpFlagged: "FLAGGED", OpFlagClaim: "FLAG_CLAIM", OpEnd: "END", OpAck: "ACK",
		OpDispute: "DISPUTE", OpResume: "RESUME", OpCancel: "CANCEL", OpLink: "LINK",
		OpVerdictFlag: "VERDICT_FLAG", OpVerdictAbandon: "VERDICT_ABANDON", OpVerdictResult: "VERDICT_RESULT",
	}
	terminationNames = []string{
		Checkmate: "checkmate", Timeout: "timeout", Agreement: "agreement", Abandoned: "abandoned", Fork: "fork",
		Resignation: "resignation", Stalemate: "stalemate", InsufficientMaterial: "insufficient_material",
		Threefold: "threefold", FiftyMoves: "fifty_moves", BothResigned: "both_resigned", Aborted: "aborted",
		Left: "left", OpponentGone: "opponent_gone", Outage: "outage", Disputed: "disputed",
	}
	frameNames = []string{
		TypeHello: "HELLO", TypeChallenge: "CHALLENGE", TypeAccept: "ACCEPT", TypeStart: "START",
		TypeDecline: "DECLINE", TypeHave: "HAVE", TypeRecord: "RECORD", TypePing: "PING", TypePong: "PONG",
		TypeHeartbeat: "HEARTBEAT", TypeHead: "HEAD", TypeReceipt: "RECEIPT", TypeChat: "CHAT", TypeEcho: "ECHO",
		TypeEchoReply: "ECHO_REPLY", TypeWatch: "WATCH", TypeGenesis: "GENESIS", TypeNonce: "NONCE",
		TypeCheckpoint: "CHECKPOINT", TypeFault: "FAULT",
	}
	declineNames = []string{
		DeclinedByPlayer: "declined", DeclinedBusy: "busy", DeclinedTerms: "terms", DeclinedKey: "key",
		DeclinedWithdrawn: "withdrawn", DeclinedNoGame: "no_game", DeclinedPrivate: "private",
	}
	resultNames = []string{NoResult: "*", WhiteWins: "1-0", BlackWins: "0-1", Draw: "1/2-1/2"}
	modeNames   = []string{Offline: "offline", Hybrid: "hybrid", Online: "online"}
	colorNames  = []string{ColorRandom: "random", ColorWhite: "white", ColorBlack: "black"}
	leaveNames  = []string{LeaveCancels: "cancel", LeaveLoses: "loss", LeaveDraws: "draw"}
	cancelNames = []string{CancelLeave: "leave", CancelOpponentGone: "opponent_gone"}
	sideNames   = []string{White: "white", Black: "black", Arbiter: "arbiter"}
)

// String is the op's name in the protocol; every move code is "MOVE".
func (o Op) String() string {
	if o.IsMove() {
		return "MOVE"
	}
	return nameOf(opNames[:], o)
}

// String is "" for a game that has not ended.
func (t Termination) String() string {
	if t == 0 {
		return ""
	}
	return nameOf(terminationNames, t)
}

func (d DisputeReason) String() string {
	if d < LateAck || d > Asymmetry {
		return nameOf(nil, d)
	}
	return clocks.Check(d).String()
}

func (r Result) String() string        { return nameOf(resultNames, r) }
func (m Mode) String() string          { return nameOf(modeNames, m) }
func (c ColorChoice) String() string   { return nameOf(colorNames, c) }
func (l LeaveRule) String() string     { return nameOf(leaveNames, l) }
func (c CancelReason) String() string  { return nameOf(cancelNames, c) }
func (t FrameType) String() string     { return nameOf(frameNames, t) }
func (d DeclineReason) String() string { return nameOf(declineNames, d) }

// ParseSide is the inverse of Side.String. Like the other parsers of names, it
// minds neither letter case nor surrounding space.
func ParseSide(s string) (Side, error) { return named[Side](sideNames, "signer", s) }

// ParseMode is the inverse of Mode.String.
func ParseMode(s string) (Mode, error) { return named[Mode](modeNames, "mode", s) }

// ParseColorChoice is the inverse of ColorChoice.String.
func ParseColorChoice(s string) (ColorChoice, error) {
	return named[ColorChoice](colorNames, "color", s)
}

func nameOf[T ~uint8](names []string, v T) string {
	if int(v) < len(names) && names[v] != "" {
		return names[v]
	}
	return fmt.Sprintf("unknown(%d)", uint8(v))
}

func named[T ~uint8](names []string, what, text string) (T, error) {
	var known []string
	for v, name := range names {
		if name == "" {
			continue
		}
		if strings.EqualFold(name, strings.TrimSpace(text)) {
			return T(v), nil
		}
		known = append(known, name)
	}
	return 0, fmt.Errorf("%q is not a %s: use one of %s", text, what, strings.Join(known, ", "))
}
