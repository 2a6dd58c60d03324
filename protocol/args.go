package protocol

import (
	"math"

	"pawnterm/clocks"
)

// IsVerdict reports whether o is one of the arbiter's ops.
func (o Op) IsVerdict() bool { return o >= OpVerdictFlag && o <= OpVerdictResult }

// arguments holds what any op's args say.
type arguments struct {
	outcome Outcome
	clocks  [2]clocks.Millis
	cancel  CancelReason
	dispute DisputeReason
	subject Seq
	against Side
}

func (r *reader) opAndArgs(signer Side) (Op, []byte) {
	op := readCode[Op](r, "op")
	r.require(op.IsMove() || opNames[op] != "", "no record has this op")
	r.require(signer == Arbiter || !op.IsVerdict(), "only the arbiter signs verdicts")
	r.require(signer != Arbiter || op.IsVerdict(), "the arbiter signs only verdicts")
	start := r.pos
	if r.arguments(op); r.pos == start {
		return op, nil
	}
	return op, r.since(start)
}

func (r *reader) arguments(op Op) (a arguments) {
	switch op {
	case OpEnd:
		a.outcome = r.outcome()
	case OpDispute:
		a.dispute = readCode[DisputeReason](r, "reason")
		a.subject = Seq(min(r.varint("subject_seq"), maxU32)) // any value decodes here
	case OpCancel:
		a.cancel = readCodeIn(r, "reason", CancelLeave, CancelOpponentGone)
	case OpVerdictFlag, OpVerdictAbandon:
		a.against = Side(readCodeIn(r, "color", ColorWhite, ColorBlack) - ColorWhite)
	case OpVerdictResult:
		a.outcome = r.outcome()
		a.clocks[White] = clocks.Millis(min(r.varint("white_ms"), math.MaxInt64))
		a.clocks[Black] = clocks.Millis(min(r.varint("black_ms"), math.MaxInt64))
	default:
	}
	return a
}

func (r *reader) outcome() Outcome {
	return Outcome{readCode[Result](r, "result"), readCode[Termination](r, "termination")}
}

func (rec Record) arguments() arguments {
	r := reader{data: rec.Args}
	return r.arguments(rec.Op)
}

// Outcome is what an END or a VERDICT_RESULT states. Like the accessors below,
// it returns zeros for any other op.
func (rec Record) Outcome() Outcome { return rec.arguments().outcome }

// FinalClocks is the clocks in a VERDICT_RESULT, by Side.
func (rec Record) FinalClocks() [2]clocks.Millis { return rec.arguments().clocks }

// CancelReason is the reason in a CANCEL.
func (rec Record) CancelReason() CancelReason { return rec.arguments().cancel }

// Against is the player that a VERDICT_FLAG or a VERDICT_ABANDON names.
func (rec Record) Against() Side { return rec.arguments().against }

// Dispute is the reason in a DISPUTE, and the opponent's record that it is about.
func (rec Record) Dispute() (DisputeReason, Seq) {
	a := rec.arguments()
	return a.dispute, a.subject
}

// Args makes the args of an END.
func (o Outcome) Args() []byte { return []byte{byte(o.Result), byte(o.Termination)} }

// Args makes the args of a CANCEL.
func (c CancelReason) Args() []byte { return []byte{byte(c)} }

// Args makes the args of a DISPUTE about one of the opponent's records.
func (d DisputeReason) Args(subject Seq) []byte { return appendVarint32([]byte{byte(d)}, subject) }

// AgainstArgs makes the args of a VERDICT_FLAG or a VERDICT_ABANDON.
func AgainstArgs(player Side) []byte { return []byte{byte(ColorWhite) + byte(player)} }

// VerdictArgs makes the args of a VERDICT_RESULT. A clock below 0 is written as 0.
func (o Outcome) VerdictArgs(final [2]clocks.Millis) []byte {
	return AppendVarint(AppendVarint(o.Args(), uint64(max(final[White], 0))), uint64(max(final[Black], 0)))
}
