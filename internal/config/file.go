package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize bounds each file that this package reads.
const MaxFileSize = 64 << 10

// Load reads the settings in a file, over the defaults.
func Load(path string) (*Config, error) {
	document, err := readText(path)
	if err != nil {
		return nil, err
	}
	c, err := Parse(document)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	return c, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxFileSize+1))
	if len(content) > MaxFileSize {
		return nil, fmt.Errorf("%s is over the limit of %d KiB; is it the right file?", path, MaxFileSize>>10)
	}
	return content, err
}

// Parse reads a TOML document, over the defaults. An error begins with its line.
func Parse(document []byte) (*Config, error) {
	// The decoder knows TOML's rules, such as no key twice; only the parser
	// below it knows the line of a value that is good TOML and a bad setting.
	if err := toml.Unmarshal(document, &struct{}{}); err != nil {
		return nil, syntaxError(document, err)
	}
	r := reader{config: Default(), lines: lines{}}
	r.parser.Reset(document)
	var table []string
	for r.parser.NextExpression() {
		var err error
		if node := r.parser.Expression(); node.Kind == unstable.KeyValue {
			err = r.assign(table, node)
		} else {
			table, err = r.enter(node)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := r.config.checkProfile(r.lines); err != nil {
		return nil, err
	}
	return r.config, r.config.checkUI(r.lines)
}

var (
	backslashInQuotes = regexp.MustCompile(`^[^=]*=\s*"[^"]*\\`)
	errBackslash      = errors.New(`in double quotes a backslash starts an escape; use single quotes: engine = 'C:\Users\ada\stockfish.exe'`)
)

func syntaxError(document []byte, err error) error {
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("not TOML: %w", err)
	}
	line, _ := decodeErr.Position()
	source := strings.TrimSpace(strings.Split(string(document), "\n")[line-1])
	if backslashInQuotes.MatchString(source) {
		return fmt.Errorf("line %d: %w", line, errBackslash)
	}
	return fmt.Errorf("line %d: %.80q is not valid TOML: %s\nSet each name once, as name = value, with text in straight quotes: time = \"5+3\"",
		line, source, strings.TrimPrefix(decodeErr.Error(), "toml: "))
}

// lines says where each setting stood, by its dotted name.
type lines map[string]int

func (l lines) blame(name string, err error) error {
	return fmt.Errorf("line %d: %s: %w", l[name], name, err)
}

type reader struct {
	parser unstable.Parser
	config *Config
	lines  lines
}

// locate returns the full key of a node within a table, and notes its line.
func (r *reader) locate(table []string, node *unstable.Node) (key []string, name string) {
	key = slices.Clone(table)
	var last unstable.Range
	for parts := node.Key(); parts.Next(); {
		key, last = append(key, string(parts.Node().Data)), parts.Node().Raw
	}
	name = strings.Join(key, ".")
	r.lines[name] = r.parser.Shape(last).Start.Line
	return key, name
}

func (r *reader) enter(header *unstable.Node) ([]string, error) {
	key, name := r.locate(nil, header)
	if _, err := r.config.table(key); err != nil {
		return nil, r.lines.blame(name, err)
	}
	return key, nil
}

func (r *reader) assign(table []string, pair *unstable.Node) error {
	key, name := r.locate(table, pair)
	value := pair.Value()
	if value.Kind == unstable.InlineTable {
		for pairs := value.Children(); pairs.Next(); {
			if err := r.assign(key, pairs.Node()); err != nil {
				return err
			}
		}
		return nil
	}
	set, err := r.config.setter(key)
	if err == nil && value.Kind == unstable.Array {
		err = errors.New("takes one value, not a list")
	}
	if name == "engine" && bytes.ContainsAny(bytes.TrimSpace(value.Data), "\b\t\n\f\r\x1b") { // "C:\tools\fish.exe" is good TOML
		err = errBackslash
	}
	if err == nil {
		err = set(strings.TrimSpace(string(value.Data)))
	}
	if err != nil {
		return r.lines.blame(name, err)
	}
	return nil
}

func (c *Config) setter(key []string) (setter, error) {
	path, name := key[:len(key)-1], key[len(key)-1]
	table, err := c.table(path)
	if err != nil {
		return nil, err
	}
	if _, general := c.general()[name]; general && table[name] == nil {
		return nil, errors.New("belongs above the first [table]; move it to the top of the file")
	}
	return table.find(name)
}

func (c *Config) table(path []string) (settings, error) {
	switch {
	case len(path) == 0:
		return c.general(), nil
	case len(path) == 1 && path[0] == "profile":
		return c.profileSettings(), nil
	case len(path) == 1 && path[0] == "ui":
		return c.UI.settings(), nil
	case len(path) == 2 && path[0] == "themes":
		return c.themeSettings(path[1]), nil
	}
	return nil, errors.New("unknown table; the tables are [profile], [ui] and [themes.NAME]")
}
