package config

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"

	"golang.org/x/crypto/ssh"

	"pawnterm/keys"
)

// LoadKey reads the Ed25519 key in an OpenSSH key file, and makes one if there
// is no file. It never replaces a file that it can't read.
func LoadKey(path string) (*keys.Private, error) {
	content, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createKey(path); err != nil {
			return nil, fmt.Errorf("can't make a key: %w\nChoose a folder that you can write to, with --home", err)
		}
		content, err = readText(path)
	}
	if err != nil {
		return nil, fmt.Errorf("can't read the key: %w\nCheck the file's owner and the folder, or choose another with --home", err)
	}
	key, err := parseKey(content)
	if err != nil {
		return nil, fmt.Errorf("can't use the key %s: %w\nRestore it from a backup. For a new identity, use a new folder with --home", path, err)
	}
	return key, nil
}

func createKey(path string) error {
	_, key, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, "pawnterm")
	if err != nil {
		return err
	}
	return createOnce(path, pem.EncodeToMemory(block))
}

func parseKey(content []byte) (*keys.Private, error) {
	parsed, err := ssh.ParseRawPrivateKey(content)
	if err != nil {
		return nil, err
	}
	stored, ok := parsed.(*ed25519.PrivateKey)
	if !ok {
		return nil, errors.New("it is not an Ed25519 key in OpenSSH's format")
	}
	// The format has no checksum over the seed: a flipped bit would be a new identity.
	key := keys.FromSeed([ed25519.SeedSize]byte(stored.Seed()))
	if !bytes.Equal(key.Ed25519(), *stored) {
		return nil, errors.New("its private and public halves don't match")
	}
	return key, nil
}
