package main

import (
	"context"
	"errors"

	"pawnterm/internal/arbiter"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
)

// connectArbiter adds the arbiter, if the device has joined one under its present name.
func (d *device) connectArbiter() error {
	enrolment, err := d.app.enrolment()
	if enrolment == nil || enrolment.Cert != d.config.Cert {
		return err
	}
	uploader, err := arbiter.StartUploader(enrolment, d.config.Key, d.store, func(refusal error) {
		d.Post(node.Notify{Kind: view.NoticeError, Text: "The arbiter refused a game: " + refusal.Error()})
	})
	if err != nil {
		return err
	}
	d.closers = append(d.closers, uploader.Close)
	finished := 0
	d.Observe(func(s *view.Snapshot) {
		if s.Finished != finished {
			finished = s.Finished
			uploader.Wake()
		}
	})
	client, err := arbiter.Connect(context.Background(), enrolment, d.config.Key, arbiter.Events{
		Up: func() {
			d.Post(node.ArbiterConnected{Up: true})
			uploader.Wake()
		},
		Down:    d.arbiterLost,
		Message: func(m protocol.FromArbiter) { d.Post(node.ArbiterSaid{Message: m}) },
		Lobby:   func(found []net.Sighting) { d.Post(node.Sighted{Source: node.ArbiterLobby, Sightings: found}) },
		Renewed: d.renewed,
		Links:   d,
	})
	if err != nil {
		return err
	}
	d.config.Joined, d.network.ToArbiter = true, client.Send
	d.dialers = append(d.dialers, dialer{arbiter.AddrPrefix, client.Dial})
	d.announces = append(d.announces, client.Announce)
	d.closers = append(d.closers, client.Close)
	return nil
}

func (d *device) arbiterLost(cause error) {
	d.Post(node.ArbiterConnected{})
	d.Post(node.Sighted{Source: node.ArbiterLobby})
	if _, refused := errors.AsType[*arbiter.Refusal](cause); refused {
		d.Post(node.Notify{Kind: view.NoticeError, Text: "The arbiter refuses this device: " + cause.Error()})
	}
}

func (d *device) renewed(cert protocol.Cert) {
	d.Post(node.Renewed{Cert: cert})
	enrolment, err := d.app.home().LoadEnrolment()
	if enrolment != nil {
		enrolment.Cert = cert
		err = d.app.home().SaveEnrolment(enrolment)
	}
	if err != nil {
		d.Post(node.Notify{Kind: view.NoticeError, Text: "The renewed certificate could not be saved: " + err.Error()})
	}
}
