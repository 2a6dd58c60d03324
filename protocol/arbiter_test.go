package protocol_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"pawnterm/keys"
	"pawnterm/protocol"
)

func TestCheckpointSignsTagGameAndNonce(t *testing.T) {
	key, game, nonce := keys.FromSeed([32]byte{1}), protocol.Hash{2}, bytes.Repeat([]byte{3}, 16)
	c, err := protocol.NewCheckpoint(key, game, protocol.Black, 258, nonce)
	signed := bytes.Join([][]byte{[]byte("PTCHKP01"), game[:], {1, 0, 0, 1, 2}, nonce}, nil)
	if err != nil || !key.Public().Verify(signed, c.Sig) || !c.Verify(key.Public(), game) || c.Verify(key.Public(), protocol.Hash{}) {
		t.Errorf("the signature does not cover exactly %x (%v)", signed, err)
	}
	if _, err := protocol.NewCheckpoint(key, game, protocol.Black, 0, append(nonce, 0)); err == nil {
		t.Error("signed a nonce of 17 bytes")
	}
}

func TestArbiterMessageIsJSONWithHex(t *testing.T) {
	m := protocol.ToArbiter{Game: protocol.GameID{0xab}, Side: protocol.Black, Records: [2]protocol.HexList{1: {{1, 2}, {0xff}}}}
	const want = `{"game":"ab000000000000000000000000000000","side":1,"held":[0,0,0],"receipts":0,"records":[[],["0102","ff"]]}`
	data, err := json.Marshal(m)
	if err != nil || string(data) != want {
		t.Fatalf("got %s (%v)", data, err)
	}
	var back protocol.ToArbiter
	if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, m) {
		t.Errorf("read back as %+v (%v)", back, err)
	}
}

func FuzzParseCheckpoint(f *testing.F) {
	f.Add(protocol.Checkpoint{Signer: protocol.Black, Seen: 7}.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := protocol.ParseCheckpoint(data); err == nil && !bytes.Equal(c.Bytes(), data) {
			t.Errorf("%x came back as %x", data, c.Bytes())
		}
	})
}
