package main

import (
	"context"
	"errors"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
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
	connection, err := client.Connect(context.Background(), client.Config{Key: d.config.Key, Enrolment: enrolment, Home: new(d.app.home()), Games: d.store, Events: client.Events{
		Up:      func() { d.Post(node.ArbiterConnected{Up: true}) },
		Problem: func(err error) { d.Post(node.Notify{Kind: view.NoticeError, Text: err.Error()}) },
		Down:    d.arbiterLost,
		Message: func(m protocol.FromArbiter) { d.Post(node.ArbiterSaid{Message: m}) },
		Lobby:   func(found []net.Sighting) { d.Post(node.Sighted{Source: node.ArbiterLobby, Sightings: found}) },
		Renewed: func(cert protocol.Cert) { d.Post(node.Renewed{Cert: cert}) },
		Links:   d,
	}})
	if err != nil {
		return err
	}
	finished := 0
	d.Observe(func(s *view.Snapshot) {
		if s.Finished != finished {
			finished = s.Finished
			connection.Upload()
		}
	})
	d.config.Joined, d.network.ToArbiter = true, connection.Send
	d.dialers = append(d.dialers, dialer{api.AddrPrefix, connection.Dial})
	d.announces = append(d.announces, connection.Announce)
	d.closers = append(d.closers, connection.Close)
	return nil
}

func (d *device) arbiterLost(cause error) {
	d.Post(node.ArbiterConnected{})
	d.Post(node.Sighted{Source: node.ArbiterLobby})
	if _, refused := errors.AsType[*api.Refusal](cause); refused {
		d.Post(node.Notify{Kind: view.NoticeError, Text: "The arbiter refuses this device: " + cause.Error()})
	}
}
