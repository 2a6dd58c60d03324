package config

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const enrolmentVersion = 1

// Enrolment is this device's membership with an arbiter.
type Enrolment struct {
	Address string
	Issuers protocol.Issuers // the arbiter's keys, pinned
	Cert    protocol.Cert
}

// Arbiter is the pinned key of the arbiter that signed Cert.
func (e *Enrolment) Arbiter() keys.Public { return e.Issuers[e.Cert.KeyID] }

type enrolmentFile struct {
	Version     int                       `json:"version"`
	Address     string                    `json:"address"`
	Keys        map[protocol.KeyID]string `json:"keys"`
	Certificate string                    `json:"certificate"`
}

// LoadEnrolment returns nil if the device has joined no arbiter.
func (h Home) LoadEnrolment() (*Enrolment, error) {
	content, err := readText(h.EnrolmentFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	enrolment, err := parseEnrolment(content)
	if err != nil {
		return nil, fmt.Errorf("can't use %s: %w\nRestore it from a backup, or move it away and run `pawnterm join` again", h.EnrolmentFile(), err)
	}
	return enrolment, nil
}

// SaveEnrolment replaces the enrolment in one step.
func (h Home) SaveEnrolment(e *Enrolment) error {
	file := enrolmentFile{
		Version:     enrolmentVersion,
		Address:     e.Address,
		Keys:        map[protocol.KeyID]string{},
		Certificate: hex.EncodeToString(e.Cert.Bytes()),
	}
	for id, key := range e.Issuers {
		file.Keys[id] = hex.EncodeToString(key[:])
	}
	content, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(h.EnrolmentFile(), append(content, '\n'))
}

func parseEnrolment(content []byte) (*Enrolment, error) {
	var file enrolmentFile
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	if file.Version != enrolmentVersion {
		return nil, fmt.Errorf("it has version %d, and this pawnterm reads version %d", file.Version, enrolmentVersion)
	}
	e := &Enrolment{Address: file.Address, Issuers: protocol.Issuers{}}
	for id, digits := range file.Keys {
		key, err := hex.DecodeString(digits)
		if err != nil || len(key) != len(keys.Public{}) {
			return nil, fmt.Errorf("key %d is not 64 hex digits", id)
		}
		e.Issuers[id] = keys.Public(key)
	}
	cert, err := hex.DecodeString(file.Certificate)
	if err == nil {
		e.Cert, err = protocol.ParseCert(cert)
	}
	if err != nil {
		return nil, fmt.Errorf("certificate: %w", err)
	}
	return e, nil
}
