package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A setter reads one setting from text, so that the file, the environment and
// the flags all accept the same values. Its error says what to write instead.
type setter func(value string) error

// settings are the setters of one table, by name.
type settings map[string]setter

func (s settings) find(name string) (setter, error) {
	if set, ok := s[name]; ok {
		return set, nil
	}
	return nil, fmt.Errorf("unknown setting; the ones here are %s", listKeys(s))
}

func listKeys[V any](m map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}

func parsed[T any](field *T, parse func(string) (T, error)) setter {
	return func(value string) error {
		v, err := parse(value)
		if err == nil {
			*field = v
		}
		return err
	}
}

func text(field *string) setter {
	return checked(field, func(string) error { return nil })
}

func checked(field *string, check func(string) error) setter {
	return parsed(field, func(value string) (string, error) { return value, check(value) })
}

func oneOf[T any](field *T, choices map[string]T) setter {
	return parsed(field, func(value string) (T, error) {
		choice, ok := choices[strings.ToLower(value)]
		if !ok {
			return choice, fmt.Errorf("%q is not a choice; write one of %s", value, listKeys(choices))
		}
		return choice, nil
	})
}

func boolean(field *bool) setter {
	return parsed(field, func(value string) (bool, error) {
		b, err := strconv.ParseBool(value)
		if err != nil {
			return false, fmt.Errorf("%q is neither true nor false", value)
		}
		return b, nil
	})
}

func integer[T ~int | ~int64](field *T, least, most T) setter {
	return parsed(field, func(value string) (T, error) {
		// TOML allows 20_000. Base 0 would too, but would read 0250 as octal.
		n, err := strconv.ParseInt(strings.ReplaceAll(value, "_", ""), 10, 64)
		if err != nil || n < int64(least) || n > int64(most) {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", value, least, most)
		}
		return T(n), nil
	})
}

func duration(field *time.Duration, most time.Duration) setter {
	return parsed(field, func(value string) (time.Duration, error) {
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(value, " ", "")))
		if err != nil || d < 0 || d > most {
			return 0, fmt.Errorf("%q is not a time from 0 to %v; write it with a unit, such as 100ms or 2s", value, most)
		}
		return d, nil
	})
}
