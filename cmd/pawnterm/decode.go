package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawnterm/protocol"
)

// maxDecodeInput is room for the compact form of any real game, as spaced hex.
const maxDecodeInput = 4 << 20

func decodeCommand(a *app) *cobra.Command {
	var as string
	var all bool
	cmd := a.withJSON("print one JSON object, or for a log one a line", &cobra.Command{
		Use:   "decode [HEX... | FILE | -]",
		Short: "Name each field of a message beside its bytes",
		Long: "Name each field of a message beside its bytes, or say where and why it is bad.\n\n" +
			"The hex may have spaces, newlines, commas, colons, 0x and either case. With no\n" +
			"argument it is read from stdin. A frame is given without its length prefix.\n" +
			"A compact game may also be given as the binary file that export writes.\n" +
			"A file that `play --log` wrote is shown as a conversation, one frame a line.\n" +
			"Exits 0 for a good message, 1 for a bad one, and 2 for input that is not hex.\n\n" +
			"Kinds for --as:\n" + kindList(),
		Example: "  pawnterm decode 08 0007 000004d2\n  pawnterm decode --as pong --json pong.hex\n  pawnterm decode frames.log",
		RunE: func(_ *cobra.Command, args []string) error {
			kind, err := protocol.ParseKind(as)
			if err != nil && as != "" {
				return badInput(fmt.Errorf("--as: %w", err))
			}
			source, name, err := a.openDecodeInput(args)
			if err != nil {
				return badInput(err)
			}
			input := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxLogLine)
			if as == "" && isLog(input) {
				return a.showConversation(input, name, all)
			}
			data, err := readHexFrom(input, name)
			if err != nil {
				return badInput(err)
			}
			if as == "" {
				return a.showInspection(protocol.Detect(data), data)
			}
			return a.showInspection(protocol.Inspect(kind, data), data)
		},
	})
	cmd.Flags().StringVar(&as, "as", "", "read the bytes as a `KIND` of message (default: detect it)")
	cmd.Flags().BoolVar(&all, "all", false, "in a log, also show pings, heartbeats, echoes and datagrams")
	return cmd
}

func kindList() string {
	const perLine = 7
	var list strings.Builder
	for i, kind := range protocol.Kinds() {
		if i > 0 && i%perLine == 0 {
			list.WriteString("\n")
		}
		list.WriteString("  " + string(kind))
	}
	return list.String()
}

// openDecodeInput takes the arguments as hex if they are, and else as a file's name.
func (a *app) openDecodeInput(args []string) (input io.Reader, name string, err error) {
	if len(args) == 0 && isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr, "Paste the hex, then press Ctrl-D on an empty line.")
	}
	if len(args) == 0 || len(args) == 1 && args[0] == "-" {
		return a.stdin, "stdin", nil
	}
	text := strings.Join(args, " ")
	if _, err = parseMessageHex(text); err == nil || len(args) > 1 {
		return strings.NewReader(text), "the arguments", err
	}
	if _, statErr := os.Lstat(text); statErr != nil {
		return nil, "", fmt.Errorf("the argument is neither hex nor a file: %w", err)
	}
	file, err := os.Open(text)
	if err != nil {
		return nil, "", err
	}
	a.closers = append(a.closers, file.Close)
	return file, text, nil
}

func readHexFrom(r io.Reader, name string) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxDecodeInput+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxDecodeInput {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, maxDecodeInput>>20)
	}
	if bytes.HasPrefix(text, []byte(protocol.CompactMagic)) {
		return text, nil
	}
	data, err := parseMessageHex(string(text))
	if err != nil {
		return nil, withHint(fmt.Errorf("%s: %w", name, err),
			"Give one message as hex. For a binary file: od -An -v -tx1 FILE | pawnterm decode\nFor a report: pawnterm verify --explain FILE")
	}
	return data, nil
}

// parseMessageHex also takes a string copied out of JSON with its quotes.
func parseMessageHex(text string) ([]byte, error) {
	data, err := protocol.ParseHex(strings.Trim(text, "\"', \t\r\n"))
	if err == nil && len(data) == 0 {
		return nil, errors.New("there are no bytes to decode")
	}
	return data, err
}

func (a *app) showInspection(in protocol.Inspection, data []byte) error {
	var err error
	if a.json {
		err = writeJSONLine(a.stdout, decodedJSON(in, data))
	} else {
		err = writeDecoded(a.stdout, in, data)
	}
	switch {
	case err != nil || in.Err == nil:
		return err
	case in.Guessed:
		return withHint(fmt.Errorf("the bytes fit no kind of message; read as %s: %w", in.Kind, in.Err),
			"If they were meant as another kind, name it with --as.")
	}
	return fmt.Errorf("bad %s: %w", in.Kind, in.Err)
}
