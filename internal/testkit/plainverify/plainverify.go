// Package plainverify is the yardstick for the speed of `verify`: the verifier
// that one would write first, with encoding/json, one ed25519consensus call for
// each signature, and notnil/chess. It handles only games with no crossing
// records and no takebacks, and keeps no clocks, which is all in its favour.
package plainverify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hdevalence/ed25519consensus"
	"github.com/notnil/chess"

	"pawnterm/protocol"
)

type verifier struct {
	genesis  *protocol.Genesis
	position *chess.Position
	plies    int
	ids      [2][]protocol.Hash // by seq
}

// Verify checks every signature of a report, and returns the final position as FEN.
func Verify(file []byte) (string, error) {
	report, err := protocol.ParseReport(file)
	if err != nil {
		return "", err
	}
	genesis, err := protocol.ParseGenesis(report.Genesis)
	if err != nil {
		return "", err
	}
	v := verifier{genesis: genesis, position: chess.StartingPosition(), ids: [2][]protocol.Hash{{{}}, {{}}}}
	for len(report.Records[protocol.White])+len(report.Records[protocol.Black]) > 0 {
		rec, err := v.next(&report)
		if err == nil {
			err = v.check(rec)
		}
		if err != nil {
			return "", err
		}
	}
	return v.position.String(), nil
}

// next takes from the report a record that has seen only what is checked.
func (v *verifier) next(report *protocol.Report) (protocol.Record, error) {
	for _, side := range []protocol.Side{protocol.White, protocol.Black} {
		if len(report.Records[side]) == 0 {
			continue
		}
		rec, err := protocol.ParseRecord(side, report.Records[side][0])
		if err != nil || int(rec.Seen) < len(v.ids[side.Other()]) {
			report.Records[side] = report.Records[side][1:]
			return rec, err
		}
	}
	return protocol.Record{}, errors.New("a record is missing")
}

func (v *verifier) check(rec protocol.Record) error {
	own := v.ids[rec.Signer]
	context := protocol.Context{Prev: cmp.Or(own[len(own)-1], v.genesis.Hash), SeenID: v.ids[rec.Signer.Other()][rec.Seen]}
	if rec.Op.IsMove() {
		moves := v.position.ValidMoves()
		if int(rec.Op) >= len(moves) {
			return fmt.Errorf("%s's record %d is no legal move", rec.Signer, rec.Seq)
		}
		slices.SortFunc(moves, func(a, b *chess.Move) int { return sortKey(a) - sortKey(b) })
		v.position, v.plies = v.position.Update(moves[rec.Op]), v.plies+1
		context.Ply, context.Legal = v.plies, len(moves)
	}
	header := rec.Head(context).Header(v.genesis.Hash)
	if !ed25519consensus.Verify(v.genesis.Players[rec.Signer].Device[:], header[:], rec.Sig[:]) {
		return fmt.Errorf("%s's record %d: %w", rec.Signer, rec.Seq, protocol.ErrSignature)
	}
	v.ids[rec.Signer] = append(own, header.ID())
	return nil
}

func sortKey(m *chess.Move) int {
	promotion := [...]int{chess.Knight: 1, chess.Bishop: 2, chess.Rook: 3, chess.Queen: 4}[m.Promo()]
	return int(m.S1())*320 + int(m.S2())*5 + promotion
}
