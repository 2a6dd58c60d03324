package main

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/protocol"
)

type identity struct {
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
	PublicKey   string `json:"public_key"`
	Arbiter     string `json:"arbiter"`
	Certified   bool   `json:"certified"`
	Expires     string `json:"expires"`
	Home        string `json:"home"`
	Config      string `json:"config"`
}

func idCommand(a *app) *cobra.Command {
	return a.withJSON("print a JSON object", &cobra.Command{
		Use:   "id",
		Short: "Show this device's name and fingerprint, and where its files are",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			d, err := a.device()
			if err != nil {
				return err
			}
			id := a.identity(d)
			return printResult(a, columns(id.rows(time.Now()), faintLabels), id)
		},
	})
}

func (a *app) identity(d device) identity {
	cert := d.certificate()
	id := identity{
		Name:        cert.User,
		Fingerprint: cert.Device.Fingerprint(),
		PublicKey:   hex.EncodeToString(cert.Device[:]),
		Certified:   cert.KeyID != protocol.SelfIssued,
		Home:        a.home().Dir,
		Config:      a.configFile(),
	}
	if id.Certified {
		id.Expires = timestamp(cert.Expires.Time())
	}
	if d.enrolment != nil {
		id.Arbiter = d.enrolment.Address
	}
	return id
}

func (id identity) rows(now time.Time) [][]string {
	certificate := "self-issued, for unrated games"
	switch {
	case id.Certified && id.Expires < timestamp(now):
		certificate = fmt.Sprintf("from %s, expired %s; it is renewed when that arbiter is next reached", id.Arbiter, id.Expires)
	case id.Certified:
		certificate = fmt.Sprintf("from %s, until %s", id.Arbiter, id.Expires)
	case id.Arbiter != "":
		certificate += fmt.Sprintf(" (%s certified another name or key)", id.Arbiter)
	}
	rows := [][]string{
		{"name", id.Name}, {"fingerprint", id.Fingerprint}, {"certificate", certificate}, {"home", id.Home}, {"config", id.Config},
	}
	for _, row := range rows {
		row[1] = protocol.Printable(row[1], maxLineCells)
	}
	return rows
}
