package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pawnterm/protocol"
)

// Level is a strength from 1, which a beginner beats, to MaxLevel. 0 leaves an engine as it is.
type Level uint8

// MaxLevel is an engine's best.
const MaxLevel Level = 8

// ParseLevel reads a number from 1 to MaxLevel.
func ParseLevel(text string) (Level, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > int(MaxLevel) {
		return 0, fmt.Errorf("%.20q is not a level: write a number from 1 to %d", text, MaxLevel)
	}
	return Level(n), nil
}

func (l Level) appendTo(name string) string {
	if l == 0 {
		return name
	}
	return fmt.Sprintf("%s (level %d)", name, l)
}

// LevelIn is the level that an engine's name ends in, or 0.
func LevelIn(name string) Level {
	_, number, _ := strings.Cut(name, " (level ")
	level, _ := ParseLevel(strings.TrimSuffix(number, ")"))
	return level
}

// within spreads the levels evenly over an option's range.
func (l Level) within(o offer) string {
	return strconv.Itoa(o.least + (o.most-o.least)*int(l-1)/int(MaxLevel-1))
}

// Option is a setting of a UCI engine.
type Option struct{ Name, Value string }

// ParseOption reads NAME=VALUE.
func ParseOption(text string) (Option, error) {
	name, value, found := strings.Cut(text, "=")
	o := Option{strings.Join(strings.Fields(name), " "), strings.TrimSpace(value)}
	if !found || o.Name == "" || strings.ContainsFunc(o.Name+o.Value, unicode.IsControl) {
		return Option{}, fmt.Errorf("%.40q is not an engine option: write NAME=VALUE, such as Threads=2", text)
	}
	return o, nil
}

// Setup says which engine to start, and how.
type Setup struct {
	Command string // BuiltinCommand, or a UCI engine's command line, whose words may be in quotes
	Level   Level
	Options []Option // these win over Level and AllCores
	// AllCores lets a UCI engine search on several cores, up to maxThreads.
	AllCores bool
}

const maxThreads = 4

// Open starts the engine. The context limits only the start.
func (s Setup) Open(ctx context.Context) (Engine, error) {
	s.Command = strings.TrimSpace(s.Command)
	switch {
	case !strings.EqualFold(s.Command, BuiltinCommand):
		return openUCI(ctx, s, usualPatience)
	case len(s.Options) > 0:
		return nil, errors.New("the built-in engine has no options; name a UCI engine with --engine")
	}
	return AtLevel(Builtin(rand.Uint64()), s.Level), nil
}

// Strongest is the command of a Stockfish that is installed, or else BuiltinCommand.
func Strongest() string {
	// Homebrew's folders are missing from PATH in a terminal that no login shell started.
	for _, program := range [...]string{"stockfish", "/opt/homebrew/bin/stockfish", "/usr/local/bin/stockfish"} {
		if path, err := find(program); err == nil {
			return path
		}
	}
	return BuiltinCommand
}

// offer is an option that an engine says it has.
type offer struct {
	name, kind  string
	least, most int
}

// parseOffer reads the line "option name Skill Level type spin default 20 min 0 max 20".
func parseOffer(fields []string) (offer, bool) {
	at := slices.Index(fields, "type")
	if at < 3 || at+1 == len(fields) || fields[0] != "option" || fields[1] != "name" {
		return offer{}, false
	}
	after := func(word string) int {
		i := at + slices.Index(fields[at:], word)
		n, _ := strconv.Atoi(fields[min(i+1, len(fields)-1)])
		return n
	}
	return offer{strings.Join(fields[2:at], " "), fields[at+1], after("min"), after("max")}, true
}

type offers []offer

func (all offers) named(name string) (offer, bool) {
	at := slices.IndexFunc(all, func(o offer) bool { return strings.EqualFold(o.name, name) })
	if at < 0 {
		return offer{}, false
	}
	return all[at], true
}

// commands is what sets an engine up. If it has no option for a level, that becomes a limit on its depth.
func (s Setup) commands(all offers) (commands []string, depth int, err error) {
	var options []Option
	if threads, ok := all.named("Threads"); ok && s.AllCores && threads.most > 1 {
		options = append(options, Option{threads.name, strconv.Itoa(min(runtime.NumCPU(), maxThreads, threads.most))})
	}
	skill, hasSkill := all.named("Skill Level")
	elo, hasElo := all.named("UCI_Elo")
	switch {
	case s.Level == 0:
	case hasSkill:
		options = append(options, Option{skill.name, s.Level.within(skill)})
	case hasElo:
		if limit, ok := all.named("UCI_LimitStrength"); ok {
			options = append(options, Option{limit.name, "true"})
		}
		options = append(options, Option{elo.name, s.Level.within(elo)})
	case s.Level < MaxLevel:
		depth = int(s.Level)
	}
	for _, o := range append(options, s.Options...) {
		command, err := all.command(o)
		if err != nil {
			return nil, 0, err
		}
		commands = append(commands, command)
	}
	return commands, depth, nil
}

// command refuses what an engine would ignore without a word.
func (all offers) command(o Option) (string, error) {
	offered, ok := all.named(o.Name)
	n, notNumber := strconv.Atoi(o.Value)
	switch {
	case !ok:
		var names []string
		for _, o := range all {
			names = append(names, o.name)
		}
		return "", fmt.Errorf("has no option %q; it has: %s", o.Name, protocol.Printable(cmp.Or(strings.Join(names, ", "), "none"), 10*maxQuoted))
	case offered.kind == "button":
		return "setoption name " + offered.name, nil
	case offered.kind == "spin" && (notNumber != nil || offered.least < offered.most && (n < offered.least || n > offered.most)):
		return "", fmt.Errorf("needs a number from %d to %d for %q", offered.least, offered.most, o.Name)
	case offered.kind == "check":
		on, err := strconv.ParseBool(o.Value)
		if err != nil {
			return "", fmt.Errorf("needs true or false for %q", o.Name)
		}
		o.Value = strconv.FormatBool(on)
	}
	return "setoption name " + offered.name + " value " + o.Value, nil
}
