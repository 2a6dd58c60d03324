package gamefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawnterm/protocol"
)

const (
	bufferSize = 64 << 10
	exportHint = "Only those hold the signatures. Make one with `pawnterm export GAME --format report`."
)

var (
	errEmpty    = errors.New("it is empty")
	errTooLarge = fmt.Errorf("the report is over the limit of %d MiB", protocol.MaxReportBytes>>20)
)

// A splitter cuts files into games. Its buffers serve one file after another.
type splitter struct{ raw, text *bufio.Reader }

func newSplitter() *splitter {
	return &splitter{bufio.NewReaderSize(nil, bufferSize), bufio.NewReaderSize(nil, bufferSize)}
}

// split yields a file's games, and returns false if yield did.
func (s *splitter) split(name string, file io.Reader, yield func(Item) bool) bool {
	s.raw.Reset(file)
	from := s.raw
	if first, _ := from.Peek(1); len(first) > 0 && first[0] >= 0x80 {
		// Only text that starts with a byte order mark needs decoding.
		from = s.text
		from.Reset(transform.NewReader(s.raw, unicode.BOMOverride(transform.Nop)))
	}
	for number := 1; ; number++ {
		item := Item{File: name, Number: number}
		item.Data, item.Compact, item.Err = next(from)
		switch {
		case errors.Is(item.Err, io.EOF) && number == 1:
			return yield(Item{File: name, Err: errEmpty})
		case errors.Is(item.Err, io.EOF):
			return true
		case item.Err != nil:
			item.Err = withoutPath(item.Err)
			return yield(item)
		case !yield(item):
			return false
		}
	}
}

// byteOrderMark turns up between reports when files that start with one are joined.
const byteOrderMark = '\ufeff'

func next(from *bufio.Reader) (data []byte, compact bool, err error) {
	for {
		c, _, err := from.ReadRune()
		if err != nil {
			return nil, false, err
		}
		if c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == byteOrderMark {
			continue
		}
		_ = from.UnreadRune() // it can't fail right after ReadRune
		if c == '{' {
			data, err = nextObject(from)
			return data, false, err
		}
		data, err = nextCompact(from)
		return data, true, err
	}
}

func nextCompact(from *bufio.Reader) ([]byte, error) {
	header, _ := from.Peek(protocol.MaxCompactHeader)
	if magic := protocol.CompactMagic; string(header[:min(len(header), len(magic))]) != magic {
		return nil, fmt.Errorf("this is neither a report (a JSON object) nor a compact game: it begins with %q\n%s", header, exportHint)
	}
	size, err := protocol.CompactSize(header)
	if err != nil {
		return nil, fmt.Errorf("a damaged compact game, or one from a newer pawnterm: %w", err)
	}
	data := make([]byte, size)
	n, err := io.ReadFull(from, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the compact game is cut short: %d of its %d bytes are there", n, size)
	}
	return data, err
}

// nextObject finds only where a JSON object ends, and leaves its syntax to
// ParseReport, which runs on every core. So a damaged line spoils one game.
func nextObject(from *bufio.Reader) ([]byte, error) {
	var object []byte
	var scan objectScan
	for len(object) <= protocol.MaxReportBytes {
		if _, err := from.Peek(1); errors.Is(err, io.EOF) {
			return object, nil
		} else if err != nil {
			return nil, err
		}
		chunk, _ := from.Peek(from.Buffered())
		n, ended := scan.feed(chunk)
		object = append(object, chunk[:n]...)
		if _, err := from.Discard(n); ended || err != nil {
			return object, err
		}
	}
	return nil, errTooLarge
}

type objectScan struct {
	depth             int
	inString, escaped bool
	last              byte
}

// feed returns how much of chunk belongs to the object, and whether it ends there.
func (s *objectScan) feed(chunk []byte) (n int, ended bool) {
	for i, c := range chunk {
		switch {
		case c == '{' && s.last == '\n' && s.depth > 0:
			return i, true // the line before was cut short, and this is the next report
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.inString, s.escaped = c != '"', c == '\\'
		case c == '"':
			s.inString = true
		case c == '{':
			s.depth++
		case c == '}':
			if s.depth--; s.depth == 0 {
				return i + 1, true
			}
		}
		s.last = c
	}
	return len(chunk), false
}
