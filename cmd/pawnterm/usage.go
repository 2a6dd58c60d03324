package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func usageError(cmd *cobra.Command, err error) error {
	return badInput(withHint(err, fmt.Sprintf("See `%s --help`.", cmd.CommandPath())))
}

// explainFlag rewords pflag's errors for the slips that people make.
func explainFlag(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		err = fmt.Errorf("--%s: %q is %s", invalid.GetFlag().Name, invalid.GetValue(), faultOf(invalid))
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		play, _, _ := cmd.Root().Find([]string{"play"})
		long, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
		switch {
		case cmd.Flags().Lookup(long) != nil:
			err = withHint(err, "That flag takes two dashes: --"+long)
		case !cmd.HasParent() && play.Flags().Lookup(unknown.GetSpecifiedName()) != nil:
			err = withHint(err, "It is a flag of `pawnterm play`.")
		}
	}
	return usageError(cmd, err)
}

func faultOf(invalid *pflag.InvalidValueError) string {
	switch kind := invalid.GetFlag().Value.Type(); {
	case errors.Is(invalid, strconv.ErrRange):
		return "out of range"
	case kind == "duration":
		return "not a time; write it with a unit, such as 100ms or 2s"
	case kind == "bool":
		return "neither true nor false"
	case strings.Contains(kind, "int"):
		return "not a whole number"
	}
	return "not valid: " + invalid.Unwrap().Error()
}

// explainArguments makes wrong arguments a usage error in every command. Left
// alone, cobra would answer a mistyped subcommand with help and exit code 0.
func explainArguments(cmd *cobra.Command) {
	if !cmd.Runnable() {
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if cmd.HasSubCommands() {
		cmd.Args = refuseUnknownCommand
	} else if counts := cmd.Args; counts != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if counts(cmd, args) == nil {
				return nil
			}
			return usageError(cmd, withHint(miscount(cmd, counts, args), "Usage: "+cmd.UseLine()))
		}
	}
	for _, sub := range cmd.Commands() {
		explainArguments(sub)
	}
}

// miscount names the first argument too many, or else what is missing.
func miscount(cmd *cobra.Command, counts cobra.PositionalArgs, args []string) error {
	for n := len(args) - 1; n >= 0; n-- {
		if counts(cmd, args[:n]) == nil {
			return fmt.Errorf("%q is one argument too many", args[n])
		}
	}
	_, wanted, _ := strings.Cut(cmd.Use, " ")
	return fmt.Errorf("`%s` needs %s", cmd.CommandPath(), wanted)
}

func refuseUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	word := args[0]
	cmd.SuggestionsMinimumDistance = min(2, len(word)/2) // two edits turn any short word into "id"
	similar := cmd.SuggestionsFor(word)
	if cmd.Flags().Lookup(word) != nil {
		similar = append(similar, "--"+word)
	}
	err := fmt.Errorf("unknown command %q", word)
	switch {
	case len(similar) > 0:
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(similar, " or "))
	case cmd.HasParent():
		err = withHint(err, fmt.Sprintf("`%s` takes one of: %s.", cmd.CommandPath(), strings.Join(subcommandNames(cmd), ", ")))
	default:
		err = withHint(err, "To challenge a player: pawnterm play "+word)
	}
	return usageError(cmd, err)
}

func subcommandNames(cmd *cobra.Command) (names []string) {
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return names
}
