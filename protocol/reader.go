package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"pawnterm/clocks"
	"pawnterm/keys"
)

const maxU32 = math.MaxUint32

// ErrSignature is the cause when a signature does not verify.
var ErrSignature = errors.New("the signature does not verify")

// DecodeError says where and why bytes are not the message they should be.
type DecodeError struct {
	Field  string // such as "challenge.cert.device_pk"; "" for the message as a whole
	Offset int    // of the field's first byte
	Cause  error
}

func (e *DecodeError) Error() string {
	if e.Field == "" {
		return fmt.Sprintf("at byte %d: %v", e.Offset, e.Cause)
	}
	return fmt.Sprintf("%s at byte %d: %v", e.Field, e.Offset, e.Cause)
}

func (e *DecodeError) Unwrap() error { return e.Cause }

// Field is one named run of bytes in a message.
type Field struct {
	Name           string
	Offset, Length int
	Value          string // what the bytes mean; "" where they speak for themselves
}

// reader takes a message apart field by field. The first failure sticks, and
// reads after it return zeros, so a parser checks once, with finish. Nothing is
// allocated unless a read fails, returns a string, or is traced.
type reader struct {
	data  []byte
	pos   int
	err   *DecodeError
	trace *[]Field    // nil unless the fields are wanted
	batch *keys.Batch // if not nil, it is given the signatures to check
	scope string      // put before each field's name
	field string      // the field read last,
	start int         // and its offset
}

func (r *reader) ok() bool     { return r.err == nil }
func (r *reader) left() int    { return len(r.data) - r.pos }
func (r *reader) traced() bool { return r.trace != nil && r.err == nil }

// fail blames the field read last.
func (r *reader) fail(cause error) {
	if r.err == nil {
		r.err = &DecodeError{r.scope + r.field, r.start, cause}
	}
}

// require fails the field read last unless it holds.
func (r *reader) require(holds bool, otherwise string) {
	if !holds && r.err == nil {
		r.fail(errors.New(otherwise))
	}
}

// finish ends a parse: bytes that are left over are an error.
func (r *reader) finish() error {
	if r.err == nil && r.left() > 0 {
		r.err = &DecodeError{"", r.pos, fmt.Errorf("%s after the end of the message", byteCount(r.left()))}
	}
	if r.err == nil {
		return nil
	}
	return r.err
}

// finished returns what was read, or the zero value and why not.
func finished[T any](r *reader, v T) (T, error) {
	if err := r.finish(); err != nil {
		var zero T
		return zero, err
	}
	return v, nil
}

// enter names the fields of a nested message, until leave is given its result.
func (r *reader) enter(name string) (outer string) {
	outer, r.scope = r.scope, r.scope+name+"."
	return outer
}

func (r *reader) leave(outer string) { r.scope = outer }

// means gives the traced value of the field read last.
func (r *reader) means(value string) {
	if r.traced() {
		(*r.trace)[len(*r.trace)-1].Value = value
	}
}

// take returns the next n bytes, or nil after a failure.
func (r *reader) take(name string, n int) []byte {
	if r.err != nil {
		return nil
	}
	r.field, r.start = name, r.pos
	if n > r.left() {
		r.fail(fmt.Errorf("needs %s, and the input has %d left", byteCount(n), r.left()))
		return nil
	}
	r.pos += n
	if r.trace != nil {
		*r.trace = append(*r.trace, Field{Name: r.scope + name, Offset: r.start, Length: n})
	}
	return r.since(r.start)
}

// since returns the bytes read from an offset on; appending to them copies.
func (r *reader) since(offset int) []byte { return r.data[offset:r.pos:r.pos] }

func (r *reader) rest(name string) []byte { return r.take(name, r.left()) }

func (r *reader) number(v uint64) uint64 {
	if r.traced() {
		r.means(strconv.FormatUint(v, 10))
	}
	return v
}

func (r *reader) fixed(name string, size int) uint64 {
	var wide [8]byte
	copy(wide[8-size:], r.take(name, size))
	return r.number(binary.BigEndian.Uint64(wide[:]))
}

func (r *reader) u8(name string) uint8   { return uint8(r.fixed(name, 1)) }
func (r *reader) u16(name string) uint16 { return uint16(r.fixed(name, 2)) }
func (r *reader) u32(name string) uint32 { return uint32(r.fixed(name, 4)) }
func (r *reader) u64(name string) uint64 { return r.fixed(name, 8) }

func (r *reader) varint(name string) uint64 {
	v, size, err := ParseVarint(r.data[r.pos:])
	if r.err != nil {
		return 0
	}
	if err != nil {
		r.field, r.start = name, r.pos
		r.fail(err)
	}
	r.take(name, size)
	return r.number(v)
}

func (r *reader) varint32(name string) uint32 {
	v := r.varint(name)
	r.require(v <= maxU32, "the value does not fit 32 bits")
	return uint32(v)
}

func (r *reader) millis(ms uint32) clocks.Millis {
	if r.traced() {
		r.means(fmt.Sprintf("%d ms", ms))
	}
	return clocks.Millis(ms)
}

func (r *reader) hash(name string) (h Hash) {
	copy(h[:], r.take(name, len(h)))
	return h
}

func (r *reader) nonce(name string) (n Nonce) {
	copy(n[:], r.take(name, len(n)))
	return n
}

// sig reads a signature that the message alone gives no means to check.
func (r *reader) sig() (s keys.Signature) {
	copy(s[:], r.take("sig", len(s)))
	r.means("not checked")
	return s
}

// sigBy reads and checks a signature over the bytes from an offset on.
func (r *reader) sigBy(key keys.Public, offset int) keys.Signature {
	signed := r.since(offset)
	s := r.sig()
	if r.ok() && r.batch != nil {
		r.batch.Add(key, signed, s)
	} else if r.ok() && !key.Verify(signed, s) {
		r.means("invalid")
		r.fail(ErrSignature)
	}
	r.means("valid")
	return s
}

func (r *reader) tag(want string) {
	if got := r.take("tag", len(want)); r.ok() && string(got) != want {
		r.fail(fmt.Errorf("want %q, found %q", want, string(got)))
	}
	r.means(want)
}

// str reads a length byte and that much text, as one field.
func (r *reader) str(name string) string {
	size := 1
	if r.left() > 0 {
		size += int(r.data[r.pos])
	}
	if field := r.take(name, size); field != nil {
		return r.text(field[1:])
	}
	return ""
}

func (r *reader) text(b []byte) string {
	r.require(utf8.Valid(b), "the text is not UTF-8")
	if r.traced() {
		r.means(`"` + Printable(string(b), MaxChat) + `"`)
	}
	return string(b)
}

// code is a byte whose values have names.
type code interface {
	~uint8
	fmt.Stringer
}

// readCode reads a code with any value.
func readCode[T code](r *reader, name string) T {
	v := T(r.u8(name))
	if r.traced() {
		r.means(fmt.Sprintf("%d %s", uint8(v), v.String()))
	}
	return v
}

// readCodeIn reads a code from first to last.
func readCodeIn[T code](r *reader, name string, first, last T) T {
	v := readCode[T](r, name)
	if r.ok() && (v < first || v > last) {
		r.fail(fmt.Errorf("must be from %d to %d, found %d", uint8(first), uint8(last), uint8(v)))
	}
	return v
}

func byteCount(n int) string {
	if n == 1 {
		return "1 byte"
	}
	return strconv.Itoa(n) + " bytes"
}
