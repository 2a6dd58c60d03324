package net

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"pawnterm/protocol"
)

// goodbyeType starts a link's last frame; the rest is the reason. Handlers never see it.
const goodbyeType = 0

// A framing cuts a byte stream into frames. An empty frame means nothing and is skipped.
type framing interface {
	appendFrame(stream, frame []byte) []byte
	readFrame(*bufio.Reader) ([]byte, error)
}

// A framingError says how the peer broke the framing or the hello. The peer is told.
type framingError string

func (e framingError) Error() string { return string(e) }

// IsBreach reports whether a link ended because the peer broke the rules of its carrier.
func IsBreach(cause error) bool {
	_, is := errors.AsType[framingError](cause)
	return is
}

func oversized(size int) framingError {
	return framingError(fmt.Sprintf("a frame of %d bytes is over the limit of %d", size, protocol.MaxFrame))
}

// nextFrame returns the next frame that is not empty.
func nextFrame(f framing, r *bufio.Reader) ([]byte, error) {
	for {
		if frame, err := f.readFrame(r); err != nil || len(frame) > 0 {
			return frame, err
		}
	}
}

// lengthPrefixed puts a big-endian uint16 length before each frame.
type lengthPrefixed struct{}

func (lengthPrefixed) appendFrame(stream, frame []byte) []byte {
	return append(binary.BigEndian.AppendUint16(stream, uint16(len(frame))), frame...)
}

func (lengthPrefixed) readFrame(r *bufio.Reader) ([]byte, error) {
	var prefix [2]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return nil, err
	}
	size := int(binary.BigEndian.Uint16(prefix[:]))
	if size > protocol.MaxFrame {
		return nil, oversized(size)
	}
	frame := make([]byte, size)
	_, err := io.ReadFull(r, frame)
	return frame, err
}

// hexLines writes each frame as one line of hex digits.
type hexLines struct{}

// maxLine leaves room for the largest frame with spaces between its bytes.
const maxLine = 4 * protocol.MaxFrame

func (hexLines) appendFrame(stream, frame []byte) []byte {
	return append(hex.AppendEncode(stream, frame), '\n')
}

func (hexLines) readFrame(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil, framingError(fmt.Sprintf("a line is longer than the limit of %d bytes", maxLine))
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	text := strings.TrimSpace(strings.TrimPrefix(string(line), "\uFEFF"))
	frame, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, framingError(fmt.Sprintf(
			"the line \"%s\" is not whole bytes of hex; a pipe carries only frames, so print other text to stderr",
			protocol.Printable(text, 40)))
	}
	if len(frame) > protocol.MaxFrame {
		return nil, oversized(len(frame))
	}
	return frame, nil
}
