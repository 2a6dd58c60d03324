package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/protocol"
)

// organiser is the event commands' way to the ledger.
type organiser struct {
	*app
	number int // of the event; 0 is the newest
}

func eventCommand(a *app) *cobra.Command {
	o := &organiser{app: a}
	cmd := &cobra.Command{
		Use:   "event",
		Short: "Run a tournament: an arena or a Swiss",
		Long: "Run a tournament. Create it, let the players enter in their lobbies or with `pawnterm play --event`,\n" +
			"and start it. From then on the arbiter pairs, starts and scores the games.",
		Example: "  pawnterm arbiter event create Friday --format swiss --rounds 5 --time 3+2\n" +
			"  pawnterm arbiter event start\n  pawnterm arbiter event standings",
	}
	cmd.AddCommand(o.createCommand(), o.startCommand(), o.stopCommand(), o.withdrawCommand())
	standings := tableCommand(o, "standings", "List the players, best first", standingsTable)
	pairings := tableCommand(o, "pairings", "List the games, byes and forfeits, oldest first", pairingsTable)
	for _, c := range []*cobra.Command{o.resultCommand(), standings, pairings, o.exportCommand()} {
		c.Flags().IntVar(&o.number, "number", 0, "an earlier event: this arbiter's `N`th (default: the newest)")
		cmd.AddCommand(c)
	}
	return cmd
}

func explainNoEvent(err error) error {
	if errors.Is(err, ledger.ErrNoEvent) {
		return withHint(err, "`pawnterm arbiter event create` makes one.")
	}
	return err
}

func (o *organiser) read() (*ledger.Ledger, *event.Event, error) {
	l, err := o.ledger(ledger.OpenToRead)
	if err != nil {
		return nil, nil, err
	}
	e, err := l.Event(event.Number(o.number))
	if err != nil {
		return nil, nil, explainNoEvent(err)
	}
	return l, e.Event, nil
}

// change prints what do says, once that is stored.
func (o *organiser) change(do func(*event.Event) (string, error)) error {
	l, err := o.ledger(ledger.Open)
	if err != nil {
		return err
	}
	var said string
	_, err = l.ChangeEvent(event.Number(o.number), func(e *event.Event) (err error) {
		said, err = do(e)
		return err
	})
	if err != nil {
		return explainNoEvent(err)
	}
	_, err = fmt.Fprintln(o.stdout, said)
	return err
}

func (o *organiser) createCommand() *cobra.Command {
	var s event.Settings
	var format string
	var grace time.Duration
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Open an event for entries",
		Long: "Open an event for entries. An arena pairs players as soon as they are free, for --minutes.\n" +
			"A Swiss has --rounds; it pairs within score groups, but it is not FIDE's Dutch system.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := o.config()
			if err != nil {
				return err
			}
			s.Name, s.Format = strings.TrimSpace(args[0]), event.Format(strings.ToLower(strings.TrimSpace(format)))
			s.Time, s.Grace = cfg.Time, clocks.MillisOf(grace)
			if err := s.Check(); err != nil {
				return usageError(cmd, err)
			}
			l, err := o.ledger(ledger.Open)
			if err == nil {
				err = l.CreateEvent(s)
			}
			if err == nil {
				_, err = fmt.Fprintf(o.stdout, "%s is open. Players enter in the lobby, or with `pawnterm play --event`.\n"+
					"When they have, run `pawnterm arbiter event start`.\n", s.Name)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&format, "format", "", "`KIND` is arena or swiss")
	flags.IntVar(&s.Rounds, "rounds", 0, "a Swiss has `N` rounds")
	flags.IntVar(&s.Minutes, "minutes", 0, "an arena pairs for `N` minutes")
	flags.BoolVar(&s.Rated, "rated", false, "rate the games")
	flags.DurationVar(&grace, "grace", event.DefaultGrace.Duration(), "a player forfeits who takes this `TIME` to appear, or to make the first move")
	addSettingFlags(flags, "time")
	return cmd
}

func (o *organiser) startCommand() *cobra.Command {
	return &cobra.Command{
		Use: "start", Short: "Begin to pair the players", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return o.change(func(e *event.Event) (string, error) {
				return fmt.Sprintf("%s has started. Players so far: %d.", e.Name, len(e.Players)), e.Start()
			})
		},
	}
}

func (o *organiser) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "End the event early; games that are paired go on and count", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return o.change(func(e *event.Event) (string, error) {
				if err := e.Stop(); e.Phase == event.Over {
					return e.Name + " is over.", err
				}
				return e.Name + " ends when the games that are paired have. To end it without them, stop it again.", nil
			})
		},
	}
}

func findPlayer(e *event.Event, name string) (event.PlayerID, error) {
	wanted := protocol.FoldName(strings.TrimSpace(name))
	id := event.PlayerID(slices.IndexFunc(e.Players, func(p event.Player) bool { return protocol.FoldName(p.Name) == wanted }))
	if id == event.Nobody {
		return id, withHint(fmt.Errorf("%q has not entered %s", name, e.Name), "`pawnterm arbiter event standings` lists who has.")
	}
	return id, nil
}

func (o *organiser) withdrawCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use: "withdraw NAME", Short: "Pair a player no more; its points stay", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return o.change(func(e *event.Event) (string, error) {
				id, err := findPlayer(e, args[0])
				switch {
				case err != nil:
					return "", err
				case e.Phase == event.Over:
					return "", event.ErrOver
				case undo:
					e.Players[id].Status = event.Active
					return e.NameOf(id) + " is paired again.", nil
				}
				e.Withdraw(id)
				return e.NameOf(id) + " is withdrawn.", nil
			})
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "let the player back in")
	return cmd
}

func (o *organiser) resultCommand() *cobra.Command {
	var round int
	cmd := &cobra.Command{
		Use:   "result NAME|GAME RESULT",
		Short: "Score a game by hand",
		Long: "Score a game by hand: 1-0, 0-1, 1/2-1/2 or 0-0, with White's points first. clear takes that back.\n" +
			"Name the game by one of its players or by the start of its id. The signed game and the ratings don't change.",
		Example: "  pawnterm arbiter event result ada 1-0 --round 3",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := event.ParseResult(args[1])
			if err != nil {
				return usageError(cmd, err)
			}
			return o.change(func(e *event.Event) (string, error) {
				p, err := findPairing(e, args[0], round)
				if err != nil {
					return "", err
				}
				e.Score(p, result)
				return fmt.Sprintf("Round %d, %s against %s: %s.", p.Round, e.NameOf(p.Players[protocol.White]), e.NameOf(p.Players[protocol.Black]),
					strings.TrimSuffix(fmt.Sprint(p.Result(), ", ", remark(*p)), ", ")), nil
			})
		},
	}
	cmd.Flags().IntVar(&round, "round", 0, "NAME's game in round `N` (default: its one game that needs a result)")
	return cmd
}

// findPairing never guesses among several: the event may have moved on since the organiser looked.
func findPairing(e *event.Event, which string, round int) (*event.Pairing, error) {
	const shortestID = 4
	id, unknown := findPlayer(e, which)
	prefix := strings.ToLower(strings.TrimSpace(which))
	var all, undecided []*event.Pairing
	for i := range e.Pairings {
		p := &e.Pairings[i]
		named := unknown == nil && p.Has(id) || unknown != nil && len(prefix) >= shortestID && p.HasGame() && strings.HasPrefix(p.Game.ID.String(), prefix)
		if named && p.State() != event.Bye && (round == 0 || p.Round == round) {
			if all = append(all, p); p.NeedsOrganiser() {
				undecided = append(undecided, p)
			}
		}
	}
	const hint = "`pawnterm arbiter event pairings` lists the games and their rounds."
	switch {
	case len(all) == 1:
		return all[0], nil
	case len(undecided) == 1:
		return undecided[0], nil
	case len(all) == 0:
		return nil, withHint(fmt.Errorf("%q names no such game in %s", which, e.Name), hint)
	}
	return nil, withHint(fmt.Errorf("%q fits %d games; say which with --round", which, len(all)), hint)
}
