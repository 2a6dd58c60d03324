// Package gamefile reads the games in files, folders and standard input, one at
// a time, so that memory does not grow with their number.
package gamefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Item is one game that has not been parsed, or the reason why there is none.
type Item struct {
	File    string // "stdin" for standard input
	Number  int    // within the file, from 1; 0 for a fault of the whole file
	Data    []byte
	Compact bool
	Err     error
}

// Where names the item in a message.
func (i Item) Where() string {
	if i.Number > 1 {
		return fmt.Sprintf("%s, game %d", i.File, i.Number)
	}
	return i.File
}

// Replay judges the game. Its errors begin with Where.
func (i Item) Replay(issuers protocol.Issuers) (g *game.Game, err error) {
	report, err := i.Report()
	if err == nil {
		g, err = game.Replay(report, game.Options{Issuers: issuers, Compact: i.Compact})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", i.Where(), err)
	}
	return g, nil
}

// Report parses the game, and checks nothing.
func (i Item) Report() (protocol.Report, error) {
	switch {
	case i.Err != nil:
		return protocol.Report{}, i.Err
	case i.Compact:
		return protocol.ParseCompact(i.Data)
	}
	return protocol.ParseReport(i.Data)
}

// Inputs is a list of files.
type Inputs struct {
	// Size is their total in bytes, or 0 if one of them is a stream. The lengths
	// of the items' Data add up to about as much.
	Size int64

	files []file
	stdin io.Reader
}

type file struct {
	path string
	err  error
}

// Find lists the files that paths name. A folder stands for its ordinary files,
// by name, except the hidden ones.
func Find(paths []string, stdin io.Reader) *Inputs {
	in, streams := &Inputs{stdin: stdin}, false
	for _, path := range expand(paths) {
		info, err := os.Stat(path)
		switch {
		case path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular():
			in.files, streams = append(in.files, file{path: path}), true
		case err != nil:
			in.files = append(in.files, file{path, err})
		case info.IsDir():
			in.addFolder(path)
		default:
			in.files, in.Size = append(in.files, file{path: path}), in.Size+info.Size()
		}
	}
	if streams {
		in.Size = 0
	}
	return in
}

// expand does the work of * and ?, which the shells of Windows leave to the program.
func expand(paths []string) (all []string) {
	for _, path := range paths {
		var matches []string
		if _, err := os.Stat(path); err != nil {
			matches, _ = filepath.Glob(strings.ReplaceAll(path, "[", "[[]")) // a bad pattern is a missing file
		}
		if len(matches) == 0 {
			matches = []string{path}
		}
		all = append(all, matches...)
	}
	return all
}

func (in *Inputs) addFolder(folder string) {
	entries, err := os.ReadDir(folder)
	before := len(in.files)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err != nil {
			in.files = append(in.files, file{path, err})
		} else if info.Mode().IsRegular() {
			in.files, in.Size = append(in.files, file{path: path}), in.Size+info.Size()
		}
	}
	if err == nil && len(in.files) == before {
		err = errors.New("the folder has no files (its subfolders are not searched)")
	}
	if err != nil {
		in.files = append(in.files, file{folder, err})
	}
}

// Items yields each game in turn. A file that can't be read, or can't be read
// any further, gives one item with an error.
func (in *Inputs) Items() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		s := newSplitter()
		for _, f := range in.files {
			if !in.read(f, s, yield) {
				return
			}
		}
	}
}

func (in *Inputs) read(f file, s *splitter, yield func(Item) bool) bool {
	if f.path == Stdin {
		return s.split("stdin", in.stdin, yield)
	}
	if f.err != nil {
		return yield(Item{File: f.path, Err: withoutPath(f.err)})
	}
	opened, err := os.Open(f.path)
	if err != nil {
		return yield(Item{File: f.path, Err: withoutPath(err)})
	}
	defer opened.Close()
	return s.split(f.path, opened, yield)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
