package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// version is set by scripts/release.
var version string

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "pawnterm",
		Short: "Signed, timed chess in the terminal",
		Long: "Signed, timed chess in the terminal, on PawnTown's Pawnshake protocol.\n\n" +
			"With no command, pawnterm opens the lobby, which lists the players on your LAN.",
		Example: "  pawnterm                     # find an opponent\n  pawnterm solo                # play the built-in one\n" +
			"  pawnterm play bo --time 3+2  # challenge a name or an address",
		Version:          versionText(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { a.cmd = cmd },
	}
	// Started from Explorer, the lobby is as useful as it is from a console.
	cobra.MousetrapHelpText = ""
	root.SetFlagErrorFunc(explainFlag)

	flags := root.PersistentFlags()
	flags.StringVar(&a.homeFlag, "home", "", "keep the key, the games and config.toml in `DIR` (or set PAWNTERM_HOME)")
	flags.StringVar(&a.configFlag, "config", "", "read the settings from `FILE`")
	flags.BoolVar(&a.noDiscovery, "no-discovery", false, "neither announce this device nor look for others")
	addSettingFlags(flags, "name", "listen", "interface")

	addSettingFlags(root.Flags(), "time", "color", "public")
	root.RunE = a.runLobby
	root.AddCommand(
		arbiterCommand(a),
		conformanceCommand(a),
		decodeCommand(a),
		demoCommand(),
		doctorCommand(a),
		drillCommand(a),
		exportCommand(a),
		gamesCommand(a),
		idCommand(a),
		importCommand(a),
		joinCommand(a),
		peersCommand(a),
		playCommand(a),
		showCommand(a),
		soloCommand(a),
		verifyCommand(a),
		watchCommand(a),
	)
	addManualCommand(root)
	return root
}

func versionText() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "(devel)"
}

// settingAnnotation marks a flag that app.config applies over the settings.
const settingAnnotation = "setting"

// addSettingFlags adds flags that override settings; read them from app.config.
func addSettingFlags(flags *pflag.FlagSet, names ...string) {
	usage := map[string]string{
		"name":      "play as `NAME` (default: your login name)",
		"listen":    "listen on `ADDR` (default: UDP port 7296, or any free one if that is taken)",
		"interface": "use only the network interface `NAME`",
		"time":      "the time control, as `MIN+SEC`: 5+3 (the default), 30s+0, 10s+0.1",
		"color":     "play as `SIDE`: white, black or random (the default)",
		"public":    "let others watch, if the opponent agrees",
		"engine":    "use the UCI engine that `CMD` starts, or builtin",
		"move-time": "give the engine at most `TIME` for each move, such as 100ms",
	}
	for _, name := range names {
		if name == "public" {
			flags.Bool(name, false, usage[name])
		} else {
			flags.String(name, "", usage[name])
		}
		flags.Lookup(name).Annotations = map[string][]string{settingAnnotation: {strings.ReplaceAll(name, "-", "_")}}
	}
}

// untilSignal is for commands that must tidy up when they are told to stop.
// The others die at once, which loses nothing.
func untilSignal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
