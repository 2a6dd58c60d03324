package net

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
)

// A harness plays bo's end of a pipe as docs/network.md describes it, with none of this package's code.
type harness struct {
	*recorder
	out      io.WriteCloser
	in       *bufio.Scanner
	greeting []byte
	result   chan error
}

func newHarness(t *testing.T) *harness {
	fromUs, out := io.Pipe()
	in, toUs := io.Pipe()
	public := bo.Public()
	h := &harness{newRecorder(), out, bufio.NewScanner(in), slices.Concat([]byte{1}, public[:], []byte("sixteen byte one")), make(chan error, 1)}
	go func() {
		_, err := Pipe(t.Context(), fromUs, toUs, ada, true, h.recorder)
		h.result <- err
	}()
	return h
}

func (h *harness) read(t *testing.T) []byte {
	t.Helper()
	h.in.Scan()
	line, err := hex.DecodeString(h.in.Text())
	must(t, err)
	return line
}

func (h *harness) hello(t *testing.T, format string) {
	t.Helper()
	theirs := h.read(t)
	fmt.Fprintf(h.out, format, h.greeting)
	if !ed25519.Verify(theirs[1:33], slices.Concat([]byte("pawnterm/pipe/1"), theirs, h.greeting), h.read(t)) {
		t.Fatal("the signature is not as documented")
	}
	fmt.Fprintf(h.out, format, ed25519.Sign(bo.Ed25519(), slices.Concat([]byte("pawnterm/pipe/1"), h.greeting, theirs)))
	must(t, next(t, h.result))
}

func TestPipeTakesLinesAsPeopleWriteThem(t *testing.T) {
	for _, format := range []string{"%x\n", "%X\r\n", "\n \r\n\t% x \n\n", "\uFEFF%x\n"} {
		h := newHarness(t)
		h.hello(t, format)
		largest := strings.Repeat("z", protocol.MaxFrame)
		fmt.Fprintf(h.out, format+"%x", largest, "no newline")
		h.out.Close()
		h.expect(t, largest)
		h.expect(t, "no newline")
		mentions(t, next(t, h.closed), "hung up")
	}
}

func TestPipeNamesABadLine(t *testing.T) {
	for line, want := range map[string]string{
		"Welcome\x1b[2J":            "\"Welcome\uFFFD[2J\" is not whole bytes of hex",
		"abc":                       "not whole bytes",
		strings.Repeat("11", 2049):  "2049 bytes is over the limit",
		strings.Repeat("11", 10000): "longer than the limit",
	} {
		h := newHarness(t)
		h.hello(t, "%x\n")
		fmt.Fprintln(h.out, line)
		mentions(t, errors.New(string(h.read(t))), want)
		h.out.Close()
		mentions(t, next(t, h.closed), want)
	}
}

func TestPipeRefusesAFalseHello(t *testing.T) {
	earlier := newHarness(t)
	replayed := ed25519.Sign(bo.Ed25519(), slices.Concat([]byte("pawnterm/pipe/1"), earlier.greeting, earlier.read(t)))
	smallOrder := slices.Concat([]byte{1, 1}, make([]byte, 47))
	for want, lines := range map[string][][]byte{
		"not the peer's signature": {earlier.greeting, replayed},
		"not the 49 of a greeting": {{1, 2, 3}},
		"pipe version 2":           {append([]byte{2}, earlier.greeting[1:]...)},
		"key is refused":           {smallOrder},
		"hung up":                  {earlier.greeting},
	} {
		var input bytes.Buffer
		for _, line := range lines {
			fmt.Fprintf(&input, "%x\n", line)
		}
		synctest.Test(t, func(t *testing.T) {
			_, out := io.Pipe()
			_, err := Pipe(t.Context(), &input, out, ada, true, newRecorder())
			mentions(t, err, want)
		})
	}
}

func TestPipeCommandSaysHowItFailed(t *testing.T) {
	t.Parallel()
	testenv.Need(t, runtime.GOOS != "windows", "a POSIX shell")
	for command, want := range map[string]string{
		`seq 10000 >&2; printf 'no \033[2Jroute\n' >&2; exit 3`: "ended (exit status 3): 9997 | 9998 | 9999 | 10000 | no \uFFFD[2Jroute",
		"no-such-program": "not found",
		"cat":             "only echoes",
		"echo Welcome":    `"Welcome" is not whole bytes of hex`,
	} {
		_, err := PipeCommand(t.Context(), command, ada, true, newRecorder())
		mentions(t, err, want)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := PipeCommand(ctx, "exec sleep 600", ada, true, newRecorder())
	mentions(t, err, "did not answer")
}

func TestPipeCommandCarriesALink(t *testing.T) {
	t.Parallel()
	testenv.Need(t, runtime.GOOS != "windows", "a POSIX shell")
	a := newRecorder()
	link, err := PipeCommand(t.Context(), roleVariable+"=pipe "+testBinary(t), ada, true, a)
	must(t, err)
	link.Send([]byte("hello"))
	a.expect(t, "hello")
	link.Close("done")
	a.expectClosed(t, ClosedError{Reason: "done"})
}

func FuzzFraming(f *testing.F) {
	f.Add([]byte("\x00\x03abc\x00\x00\xff\xff"))
	f.Add([]byte("0A 0b\r\n\nzz\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, framing := range []framing{lengthPrefixed{}, hexLines{}} {
			r := bufio.NewReaderSize(bytes.NewReader(data), maxLine)
			for frame, err := nextFrame(framing, r); err == nil; frame, err = nextFrame(framing, r) {
				again, err := framing.readFrame(bufio.NewReaderSize(bytes.NewReader(framing.appendFrame(nil, frame)), maxLine))
				if err != nil || !bytes.Equal(again, frame) || len(frame) > protocol.MaxFrame {
					t.Fatalf("%x came back as %x, %v", frame, again, err)
				}
				if key, err := parseGreeting(frame); err == nil && key.Check() != nil {
					t.Fatalf("the greeting %x passed", frame)
				}
			}
		}
	})
}
