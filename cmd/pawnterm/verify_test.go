package main

import (
	"encoding/hex"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func init() { scriptCommands["verify-samples"] = writeVerifySamples }

// writeVerifySamples writes the games that verify.txtar reads, and puts their arbiter's key in $ARBITER.
func writeVerifySamples(ts *testscript.TestScript, _ bool, _ []string) {
	mate := gametest.New(gametest.Config{Black: "bo\x1b[2J"}).Move("f3", "e5").Act(protocol.White, protocol.OpAbort).Move("g4", "Qh4").Close()
	online := gametest.Played(gametest.Config{Mode: protocol.Online}, "e4", "e5")
	forged := mate.Report()
	forged.Heads = [][]byte{protocol.Head{Signer: protocol.Black, Seq: 1}.Bytes()}
	for name, content := range map[string][]byte{
		"mate.json": mate.Report().JSON(), "mate.bin": mate.Compact(), "forged.json": forged.JSON(), "online.json": online.Report().JSON(),
	} {
		ts.Check(os.WriteFile(ts.MkAbs(name), content, 0o600))
	}
	arbiter, stranger := online.Keys[protocol.Arbiter].Public(), gametest.Key("stranger").Public()
	ts.Setenv("ARBITER", hex.EncodeToString(arbiter[:]))
	ts.Setenv("STRANGER", hex.EncodeToString(stranger[:]))
}
