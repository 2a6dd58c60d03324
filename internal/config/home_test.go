package config

import (
	"bytes"
	"encoding/pem"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"pawnterm/keys"
	"pawnterm/protocol"
)

func TestFirstRunsAtOnceShareOneKey(t *testing.T) {
	path := FindHome(filepath.Join(t.TempDir(), "new", "home")).KeyFile()
	var got [8]keys.Public
	var runs sync.WaitGroup
	for i := range got {
		runs.Go(func() {
			key, err := LoadKey(path)
			if err != nil {
				t.Error(err)
				return
			}
			got[i] = key.Public()
		})
	}
	runs.Wait()
	for _, key := range got {
		if key != got[0] {
			t.Fatal("two keys were made")
		}
	}
	for file, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s: got %v, %v; want mode %v", file, info, err, want)
		}
	}
}

func TestDamagedKeyIsRefusedAndKept(t *testing.T) {
	path := FindHome(t.TempDir()).KeyFile()
	key, err := LoadKey(path)
	if err != nil {
		t.Fatal(err)
	}
	good, _ := os.ReadFile(path)
	block, _ := pem.Decode(good)
	block.Bytes[bytes.Index(block.Bytes, key.Ed25519().Seed())] ^= 1

	for name, damaged := range map[string][]byte{"empty": {}, "cut": good[:len(good)/2], "flipped bit": pem.EncodeToMemory(block)} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadKey(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func testEnrolment() *Enrolment {
	issuer, device := keys.FromSeed([32]byte{1}), keys.FromSeed([32]byte{2})
	return &Enrolment{
		Address: "hall.example:7297",
		Issuers: protocol.Issuers{1: issuer.Public()},
		Cert:    protocol.Issue(issuer, 1, "ada", device.Public(), 1_800_000_000),
	}
}

func TestEnrolmentSurvivesSaving(t *testing.T) {
	home := FindHome(t.TempDir())
	if got, err := home.LoadEnrolment(); got != nil || err != nil {
		t.Fatalf("before joining: got %v, %v", got, err)
	}
	if err := home.SaveEnrolment(testEnrolment()); err != nil {
		t.Fatal(err)
	}
	if got, err := home.LoadEnrolment(); err != nil || !reflect.DeepEqual(got, testEnrolment()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParseEnrolment(f *testing.F) {
	home := FindHome(f.TempDir())
	if err := home.SaveEnrolment(testEnrolment()); err != nil {
		f.Fatal(err)
	}
	saved, _ := os.ReadFile(home.EnrolmentFile())
	f.Add(saved)
	f.Fuzz(func(t *testing.T, content []byte) {
		if e, err := parseEnrolment(content); (e == nil) == (err == nil) {
			t.Errorf("got %v, %v", e, err)
		}
	})
}
