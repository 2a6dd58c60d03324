package main

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// logBacklog is how many frames wait for a slow log file, which must not delay the game.
const logBacklog = 1 << 16

type loggedFrame struct {
	Time      string        `json:"time"`
	Direction string        `json:"direction"`
	Link      player.LinkID `json:"link"`
	Addr      string        `json:"addr"`
	Ordered   bool          `json:"ordered"`
	Type      string        `json:"type"`
	Hex       string        `json:"hex"`
	Dropped   int           `json:"dropped_before,omitempty"`

	// A note, which has no frame, is about a fault.
	Message string            `json:"message,omitempty"`
	Code    view.FaultCode    `json:"code,omitempty"`
	Action  view.FaultAction  `json:"action,omitempty"`
	Seq     protocol.Seq      `json:"seq,omitempty"`
	Body    protocol.HexBytes `json:"body,omitempty"`
	Header  protocol.HexBytes `json:"header,omitempty"`
}

// logFrames appends every frame to a file, as JSON lines.
func (a *app) logFrames(path string) (func(node.Tapped), error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, badInput(fmt.Errorf("--log: %w", err))
	}
	backlog, written := make(chan *loggedFrame, logBacklog), make(chan error)
	go func() {
		var err error
		for frame := range backlog {
			if err == nil {
				err = writeJSONLine(file, frame)
			}
		}
		written <- cmp.Or(err, file.Close())
	}()
	dropped := 0
	tap := func(t node.Tapped) {
		frame := describeFrame(t)
		frame.Dropped = dropped
		select {
		case backlog <- frame:
			dropped = 0
		default:
			dropped++
		}
	}
	a.closers = append(a.closers, func() error {
		close(backlog)
		if err := <-written; err != nil {
			a.warn(fmt.Errorf("--log: %w", err))
		}
		return nil // the game itself went well
	})
	return tap, nil
}

func describeFrame(t node.Tapped) *loggedFrame {
	frame := &loggedFrame{Time: time.Now().UTC().Format(time.RFC3339Nano), Direction: "in", Link: t.Link, Addr: t.Addr, Ordered: t.Ordered, Hex: hex.EncodeToString(t.Frame)}
	switch f := t.Fault; {
	case f != nil:
		frame.Direction, frame.Type, frame.Message = "note", "peer_fault", f.Sentence()
		frame.Code, frame.Action, frame.Seq, frame.Body, frame.Header = f.Code, f.Action, f.Seq, f.Body, f.Header
	case t.Sent:
		frame.Direction = "out"
	}
	if len(t.Frame) > 0 {
		frame.Type = protocol.FrameType(t.Frame[0]).String()
	}
	return frame
}
