package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pawnterm/protocol"
)

// maxDecodeInput is room for the compact form of any real game, as spaced hex.
const maxDecodeInput = 4 << 20

func decodeCommand(a *app) *cobra.Command {
	var as string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "decode [HEX... | FILE | -]",
		Short: "Name each field of a message beside its bytes",
		Long: "Name each field of a message beside its bytes, or say where and why it is bad.\n\n" +
			"The hex may have spaces, newlines, commas, colons, 0x and either case. With no\n" +
			"argument it is read from stdin. A frame is given without its length prefix.\n" +
			"A compact game may also be given as the binary file that export writes.\n" +
			"Exits 0 for a good message, 1 for a bad one, and 2 for input that is not hex.\n\n" +
			"Kinds for --as:\n" + kindList(),
		Example: "  pawnterm decode 08 0007 000004d2\n  pawnterm decode --as pong --json pong.hex",
		RunE: func(_ *cobra.Command, args []string) error {
			inspect, err := inspector(as)
			if err != nil {
				return badInput(err)
			}
			data, err := a.readHex(args)
			if err != nil {
				return badInput(err)
			}
			return a.showInspection(inspect(data), data, asJSON)
		},
	}
	cmd.Flags().StringVar(&as, "as", "", "read the bytes as a `KIND` of message (default: detect it)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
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

func inspector(as string) (func([]byte) protocol.Inspection, error) {
	if as == "" {
		return protocol.Detect, nil
	}
	kind, err := protocol.ParseKind(as)
	if err != nil {
		return nil, fmt.Errorf("--as: %w", err)
	}
	return func(data []byte) protocol.Inspection { return protocol.Inspect(kind, data) }, nil
}

// readHex takes the arguments as hex if they are, and else as a file's name.
func (a *app) readHex(args []string) ([]byte, error) {
	if len(args) == 0 && isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr, "Paste the hex, then press Ctrl-D on an empty line.")
	}
	if len(args) == 0 || len(args) == 1 && args[0] == "-" {
		return readHexFrom(a.stdin, "stdin")
	}
	data, err := parseMessageHex(strings.Join(args, " "))
	if err == nil || len(args) > 1 {
		return data, err
	}
	if _, statErr := os.Lstat(args[0]); statErr != nil {
		return nil, fmt.Errorf("the argument is neither hex nor a file: %w", err)
	}
	file, err := os.Open(args[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readHexFrom(file, args[0])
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
	if text, err = protocol.Text(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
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

func (a *app) showInspection(in protocol.Inspection, data []byte, asJSON bool) error {
	var err error
	if asJSON {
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
