package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
)

// maxLineCells is where a line of text from outside is cut.
const maxLineCells = 1000

// timestamp is the form of a time in JSON.
func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// withJSON gives a command the flag --json, which sets app.json.
func (a *app) withJSON(usage string, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, usage)
	return cmd
}

// printResult prints text, which may have styles, or with --json a line for each object.
func printResult[T any](a *app, text string, objects ...T) error {
	if !a.json {
		_, err := styled(a.stdout).WriteString(text)
		return err
	}
	for _, object := range objects {
		if err := writeJSONLine(a.stdout, object); err != nil {
			return err
		}
	}
	return nil
}

// writeJSONLine prints one object on one line, in one write.
func writeJSONLine(w io.Writer, object any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	_, err := w.Write(escapeControls(line.Bytes()))
	return err
}

// escapeControls writes as \uXXXX what encoding/json lets through although a
// terminal would obey it: DEL, the C1 controls and the bidirectional marks.
func escapeControls(line []byte) []byte {
	obeyed := func(r rune) bool { return r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Cf) }
	if !bytes.ContainsFunc(line, obeyed) {
		return line
	}
	var escaped []byte
	for _, r := range string(line) {
		if !obeyed(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// isTerminal takes one of the app's streams.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}
