package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pawnterm/protocol"
)

const (
	maxDepth  = 8       // PawnTown's files nest 4 deep
	maxValues = 200_000 // and hold under 1,000 values
)

// document is a JSON file flattened to paths, such as "chain.records[0].wire".
// It notes which were used, so that no value can go unchecked unnoticed.
type document struct {
	leaves   map[string]string
	lengths  map[string]int // of the lists
	used     map[string]bool
	problems []Problem
}

func parseDocument(file []byte) (*document, error) {
	text, err := protocol.Text(file)
	if err != nil {
		return nil, err
	}
	var root json.RawMessage
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("bad JSON: %w", err)
	}
	if root[0] != '{' {
		return nil, errors.New("want a JSON object")
	}
	d := &document{leaves: map[string]string{}, lengths: map[string]int{}, used: map[string]bool{}}
	return d, d.flatten(value{doc: d}, root, 0)
}

func (d *document) flatten(at value, raw json.RawMessage, depth int) error {
	const maxPath = 200
	if depth > maxDepth || len(d.leaves)+len(d.lengths) > maxValues || len(at.path) > maxPath {
		return fmt.Errorf("over the limit of %d levels, %d values, or %d bytes in a value's path", maxDepth, maxValues, maxPath)
	}
	var members map[string]json.RawMessage
	var items []json.RawMessage
	var err error
	switch leaf := string(raw); raw[0] {
	case '{':
		err = json.Unmarshal(raw, &members)
	case '[':
		err = json.Unmarshal(raw, &items)
		d.lengths[at.path] = len(items)
	case '"':
		err = json.Unmarshal(raw, &leaf)
		fallthrough
	default:
		d.leaves[at.path] = leaf
	}
	for name, member := range members {
		if err == nil {
			err = d.flatten(at.get(name), member, depth+1)
		}
	}
	for i, item := range items {
		if err == nil {
			err = d.flatten(at.item(i), item, depth+1)
		}
	}
	return err
}

// value is a place in a document. Reading one that is missing or malformed
// notes a problem and gives a zero, so that a check runs straight through.
type value struct {
	doc  *document
	path string
}

func (v value) get(name string) value {
	return value{v.doc, strings.TrimPrefix(v.path+"."+name, ".")}
}

func (v value) item(i int) value { return value{v.doc, v.path + "[" + strconv.Itoa(i) + "]"} }

// fail keeps only the first problem with each value, and of a flood the start.
func (v value) fail(cause string) {
	const maxProblems = 100
	known := slices.ContainsFunc(v.doc.problems, func(p Problem) bool { return p.Path == v.path })
	if !known && len(v.doc.problems) < maxProblems {
		v.doc.problems = append(v.doc.problems, Problem{v.path, cause})
	}
}

// ok fails v if err is not nil.
func (v value) ok(err error) bool {
	if err != nil {
		v.fail(err.Error())
	}
	return err == nil
}

func (v value) require(holds bool, otherwise string) {
	if !holds {
		v.fail(otherwise)
	}
}

// items returns the members of a list that must have some.
func (v value) items() []value {
	items := make([]value, v.doc.lengths[v.path])
	v.require(len(items) > 0, "missing, or an empty list")
	for i := range items {
		items[i] = v.item(i)
	}
	return items
}

func (v value) text() string {
	text, found := v.doc.leaves[v.path]
	v.require(found, "missing")
	v.doc.used[v.path] = true
	return text
}

func (v value) bytes() []byte {
	data, err := protocol.ParseHex(v.text())
	v.ok(err)
	return data
}

func (v value) exactly(size int) []byte {
	data := v.bytes()
	if len(data) != size {
		v.fail(fmt.Sprintf("want %d bytes, found %d", size, len(data)))
		return make([]byte, size)
	}
	return data
}

func (v value) number(bits int) uint64 {
	n, err := strconv.ParseUint(v.text(), 10, bits)
	if err != nil {
		v.fail(fmt.Sprintf("want a whole number of %d bits, found %q", bits, v.text()))
		return 0
	}
	return n
}

func (v value) flag() bool {
	v.require(v.text() == "true" || v.text() == "false", "want true or false")
	return v.text() == "true"
}

func (v value) mustBe(ours string) {
	if theirs := v.text(); theirs != ours {
		v.fail(fmt.Sprintf("the vectors have %s, pawnterm has %s", theirs, ours))
	}
}

func (v value) mustBeNumber(ours uint64) { v.mustBe(strconv.FormatUint(ours, 10)) }

// mustBeBytes shows a few bytes from the first that differs.
func (v value) mustBeBytes(ours []byte) {
	theirs := v.bytes()
	same := 0
	for same < min(len(theirs), len(ours)) && theirs[same] == ours[same] {
		same++
	}
	if same < max(len(theirs), len(ours)) {
		v.fail(fmt.Sprintf("from byte %d the vectors have %s, pawnterm has %s", same, excerpt(theirs[same:]), excerpt(ours[same:])))
	}
}

func excerpt(data []byte) string {
	const shown = 8
	switch {
	case len(data) == 0:
		return "nothing"
	case len(data) > shown:
		return fmt.Sprintf("%x…", data[:shown])
	}
	return fmt.Sprintf("%x", data)
}
