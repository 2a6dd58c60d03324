package main

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/protocol"
)

type decodedField struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
	Hex    string `json:"hex"`
	Value  string `json:"value"`
}

type decodedError struct {
	Field  string `json:"field"`
	Offset int    `json:"offset"`
	Cause  string `json:"cause"`
}

type decodedMessage struct {
	Kind    protocol.Kind     `json:"kind"`
	Length  int               `json:"length"`
	Valid   bool              `json:"valid"`
	Guessed bool              `json:"guessed"`
	Also    []protocol.Kind   `json:"also"`
	Fields  []decodedField    `json:"fields"`
	Derived map[string]string `json:"derived"`
	Error   *decodedError     `json:"error,omitempty"`
}

func decodedJSON(in protocol.Inspection, data []byte) decodedMessage {
	m := decodedMessage{
		Kind: in.Kind, Length: len(data), Valid: in.Err == nil, Guessed: in.Guessed,
		Also: append([]protocol.Kind{}, in.Also...), Fields: []decodedField{}, Derived: map[string]string{},
	}
	for _, f := range in.Fields {
		m.Fields = append(m.Fields, decodedField{f.Name, f.Offset, f.Length, hex.EncodeToString(data[f.Offset:][:f.Length]), f.Value})
	}
	for _, fact := range in.Derived {
		m.Derived[fact.Name] = fact.Value
	}
	if in.Err != nil {
		m.Error = &decodedError{in.Err.Field, in.Err.Offset, in.Err.Cause.Error()}
	}
	return m
}

const (
	decodeBytesPerRow = 16
	decodeUnreadRows  = 4
)

// decodeTable lays out one field a row: offset, bytes, name, value. The fields
// of a nested message stand indented under its name, which keeps rows short.
type decodeTable struct {
	out       strings.Builder
	data      []byte
	nameWidth int
	scope     []string
}

// writeDecoded leaves the colours out unless w is a terminal that wants them.
func writeDecoded(w io.Writer, in protocol.Inspection, data []byte) error {
	t := decodeTable{data: data}
	for _, f := range in.Fields {
		scope, leaf := splitFieldName(f.Name)
		t.nameWidth = max(t.nameWidth, 2*len(scope)+len(leaf))
	}
	t.title(in)
	read := t.fields(in)
	if in.Err != nil {
		t.failure(in.Err, read)
	}
	if len(in.Derived) > 0 {
		t.out.WriteString("\n")
	}
	for _, fact := range in.Derived {
		fmt.Fprintf(&t.out, "%s %s\n", padded(faint.Render(fact.Name), 12), fact.Value)
	}
	_, err := io.WriteString(styled(w), t.out.String())
	return err
}

func splitFieldName(name string) (scope []string, leaf string) {
	parts := strings.Split(name, ".")
	return parts[:len(parts)-1], parts[len(parts)-1]
}

func (t *decodeTable) title(in protocol.Inspection) {
	fmt.Fprintf(&t.out, "%s, length %d", bold.Render(string(in.Kind)), len(t.data))
	if in.Guessed {
		t.out.WriteString(" (the kind is a guess)")
	}
	for _, other := range in.Also {
		fmt.Fprintf(&t.out, " (also fits --as %s)", other)
	}
	t.out.WriteString("\n\n")
}

// fields returns the number of bytes that it has shown.
func (t *decodeTable) fields(in protocol.Inspection) (read int) {
	palette := [...]color.Color{lipgloss.Cyan, lipgloss.Yellow, lipgloss.Green, lipgloss.Magenta}
	for i, f := range in.Fields {
		style := lipgloss.NewStyle().Foreground(palette[i%len(palette)])
		if in.Err != nil && in.Err.Offset == f.Offset && in.Err.Field == f.Name {
			style = broken
		}
		t.field(f, style)
		read = f.Offset + f.Length
	}
	return read
}

func (t *decodeTable) field(f protocol.Field, style lipgloss.Style) {
	scope, leaf := splitFieldName(f.Name)
	for depth, name := range scope {
		if depth >= len(t.scope) || !slices.Equal(scope[:depth+1], t.scope[:depth+1]) {
			fmt.Fprintf(&t.out, "%*s%s\n", 7+2*decodeBytesPerRow+2+2*depth, "", bold.Render(name))
		}
	}
	t.scope = scope
	label := strings.Repeat("  ", len(scope)) + leaf
	if f.Value != "" {
		label = padded(style.Render(label), t.nameWidth) + "  " + f.Value
	} else {
		label = style.Render(label)
	}
	for done := 0; done == 0 || done < f.Length; done += decodeBytesPerRow {
		digits := hex.EncodeToString(t.data[f.Offset+done : f.Offset+min(done+decodeBytesPerRow, f.Length)])
		if done == 0 {
			offset := faint.Render(fmt.Sprintf("%5d", f.Offset))
			fmt.Fprintf(&t.out, "%s  %s  %s\n", offset, padded(style.Render(digits), 2*decodeBytesPerRow), label)
		} else {
			fmt.Fprintf(&t.out, "%7s%s\n", "", style.Render(digits))
		}
	}
}

// failure marks the fault, and shows how the bytes go on after it.
func (t *decodeTable) failure(err *protocol.DecodeError, read int) {
	unread := protocol.Field{Name: "(unread)", Offset: read, Length: len(t.data) - read}
	if limit := decodeUnreadRows * decodeBytesPerRow; unread.Length > limit {
		unread.Value, unread.Length = fmt.Sprintf("the first %d of %d bytes", limit, unread.Length), limit
	}
	mark := fmt.Sprintf("%7s%s\n", "", broken.Render("^ "+err.Cause.Error()))
	style := broken
	if err.Offset < read { // the fault is in the last field shown
		t.out.WriteString(mark)
		style, mark = faint, ""
	}
	if unread.Length > 0 {
		t.field(unread, style)
	}
	t.out.WriteString(mark)
}
