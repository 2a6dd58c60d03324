package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"

	"pawnterm/internal/config"
	"pawnterm/internal/store"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func init() {
	scriptCommands["collection-files"] = writeCollectionFiles
	scriptCommands["played-here"] = storePlayedGame
	scriptCommands["enrolled-as"] = enrolAs
	scriptCommands["sql"] = damageDatabase
}

// damageDatabase runs a statement on a file of the home.
func damageDatabase(ts *testscript.TestScript, _ bool, args []string) {
	file, err := sql.Open("sqlite", filepath.Join(ts.Getenv("PAWNTERM_HOME"), args[0]))
	ts.Check(err)
	defer file.Close()
	_, err = file.Exec(args[1])
	ts.Check(err)
}

// writeCollectionFiles writes one game half played, finished, compact and forged, and an online game.
func writeCollectionFiles(ts *testscript.TestScript, _ bool, _ []string) {
	write := func(name string, content []byte) { ts.Check(os.WriteFile(ts.MkAbs(name), content, 0o600)) }
	b := gametest.New(gametest.Config{Black: "博\u202eo"}).Move("f3", "e5")
	write("half.json", b.Report().JSON())
	b.Move("g4", "Qh4#").Close()
	write("mate.json", append(b.Report().JSON(), '\n'))
	write("mate.bin", b.Compact())
	ts.Setenv("MATE", b.Genesis().ID.String())

	forged := b.Report()
	forged.Records[protocol.White][0] = slices.Clone(forged.Records[protocol.White][0])
	forged.Records[protocol.White][0][20] ^= 1
	write("forged.json", forged.JSON())

	online := gametest.Random(gametest.Config{Mode: protocol.Online}, 4)
	write("online.json", online.Report().JSON())
	key := online.Options.Issuers[gametest.ArbiterID]
	text, err := protocol.HexBytes(key[:]).MarshalText()
	ts.Check(err)
	ts.Setenv("ARBITER", string(text))
}

func storePlayedGame(ts *testscript.TestScript, _ bool, _ []string) {
	games, err := store.Open(ts.Getenv("PAWNTERM_HOME"))
	ts.Check(err)
	defer games.Close()
	b := gametest.Played(gametest.Config{Seed: 1, Rated: true}, "e4", "e5")
	summary := store.Summarize(b.Game)
	ts.Check(games.Commit(store.Batch{
		Genesis: b.Genesis(), Records: slices.Concat(b.Chain(protocol.White), b.Chain(protocol.Black)),
		Seat: &store.Seat{Side: protocol.Black, Done: true}, Summary: &summary,
	}))
}

func enrolAs(ts *testscript.TestScript, _ bool, args []string) {
	home := config.FindHome(ts.Getenv("PAWNTERM_HOME"))
	device, err := config.LoadKey(home.KeyFile())
	ts.Check(err)
	issuer := gametest.Key("the arbiter")
	ts.Check(home.SaveEnrolment(&config.Enrolment{
		Address: "127.0.0.1:1",
		Issuers: protocol.Issuers{1: issuer.Public()},
		Cert:    protocol.Issue(issuer, 1, args[0], device.Public(), 1_000_000_000),
	}))
}
