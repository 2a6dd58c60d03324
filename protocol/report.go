package protocol

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
)

// Report is one game as a file. Nothing in it has been checked, and its lists
// may be in any order and repeat entries.
type Report struct {
	Genesis                     []byte
	Records                     [3][][]byte // wire forms, by Side
	Receipts, Heads, Heartbeats [][]byte
}

type reportFile struct {
	Genesis    string   `json:"genesis"`
	White      []string `json:"records_white"`
	Black      []string `json:"records_black"`
	Server     []string `json:"records_server"`
	Receipts   []string `json:"receipts"`
	Heads      []string `json:"heads"`
	Heartbeats []string `json:"heartbeats"`
}

// reportList pairs a list in the file with its place in a Report.
type reportList struct {
	name  string
	text  *[]string
	bytes *[][]byte
}

func (f *reportFile) lists(r *Report) []reportList {
	return []reportList{
		{"records_white", &f.White, &r.Records[White]},
		{"records_black", &f.Black, &r.Records[Black]},
		{"records_server", &f.Server, &r.Records[Arbiter]},
		{"receipts", &f.Receipts, &r.Receipts},
		{"heads", &f.Heads, &r.Heads},
		{"heartbeats", &f.Heartbeats, &r.Heartbeats},
	}
}

// JSON is the report on one line, without a newline. No list is null.
func (r Report) JSON() []byte {
	f := reportFile{Genesis: hex.EncodeToString(r.Genesis)}
	for _, list := range f.lists(&r) {
		*list.text = make([]string, len(*list.bytes))
		for i, entry := range *list.bytes {
			(*list.text)[i] = hex.EncodeToString(entry)
		}
	}
	data, _ := json.Marshal(f) // strings always marshal
	return data
}

// ParseReport reads a report file. An entry that is not hex makes the file
// unreadable; one that is hex but no valid message is for the replay to reject.
func ParseReport(data []byte) (Report, error) {
	f, err := parseReportFile(data)
	if err != nil {
		return Report{}, err
	}
	var r Report
	if r.Genesis, err = unhex(f.Genesis); err != nil {
		return Report{}, fmt.Errorf("genesis: %w", err)
	}
	if len(r.Genesis) == 0 {
		return Report{}, errors.New(`not a report: it has no "genesis"`)
	}
	for _, list := range f.lists(&r) {
		for i, text := range *list.text {
			entry, err := unhex(text)
			if err != nil {
				return Report{}, fmt.Errorf("%s[%d]: %w", list.name, i, err)
			}
			*list.bytes = append(*list.bytes, entry)
		}
	}
	return r, nil
}

func parseReportFile(data []byte) (f reportFile, err error) {
	if len(data) > MaxReportBytes {
		return f, fmt.Errorf("the report is over the limit of %d MiB", MaxReportBytes>>20)
	}
	if data, err = Text(data); err != nil {
		return f, err
	}
	// Counting commas refuses millions of empty entries before they take up memory.
	if bytes.Count(data, []byte(",")) > MaxReportEntries {
		return f, fmt.Errorf("the report is over the limit of %d entries", MaxReportEntries)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return f, errors.New("not a report: it is empty")
	}
	return f, explainJSON(data, json.Unmarshal(data, &f))
}

func explainJSON(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return fmt.Errorf("not a report: bad JSON on line %d: %w", line, err)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case mismatch.Field == "":
		return fmt.Errorf("not a report: want a JSON object, found a JSON %s", mismatch.Value)
	case mismatch.Field == "genesis":
		return fmt.Errorf("genesis: want a hex string, found a JSON %s", mismatch.Value)
	}
	return fmt.Errorf("%s: want a list of hex strings, found a JSON %s", mismatch.Field, mismatch.Value)
}

func unhex(text string) ([]byte, error) {
	data, err := hex.DecodeString(text)
	if err == nil {
		return data, nil
	}
	return ParseHex(text)
}
