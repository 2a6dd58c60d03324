package drill

import (
	"context"
	"encoding/binary"
	"errors"
	stdnet "net"

	"pawnterm/keys"
	"pawnterm/net"
)

// intrude seals a real link between two devices, in memory, and writes a frame
// into the stream as someone on the path could. It returns what the receiving
// end hands on, or nil if that closes the link instead. The simulator's own
// links have no bytes to tamper with.
func intrude(sender, receiver *keys.Private, frame []byte) ([]byte, error) {
	ctx := context.Background()
	near, far := stdnet.Pipe()
	defer func() { _ = errors.Join(near.Close(), far.Close()) }()
	sealed := make(chan error, 1)
	go func() {
		_, err := net.Seal(ctx, near, "", sender, true, nil, make(firstFrame, 1))
		sealed <- err
	}()
	received := make(firstFrame, 1)
	if _, err := net.Seal(ctx, far, "", receiver, false, nil, received); errors.Join(err, <-sealed) != nil {
		return nil, errors.Join(errors.New("the link could not be sealed"), err)
	}
	// The write fails if the receiver closes the link before it has read everything.
	_, _ = near.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(frame))), frame...))
	return <-received, nil
}

// firstFrame gets a link's first frame, or nil if the link ends without one.
type firstFrame chan []byte

func (firstFrame) Opened(net.Link) {}

func (n firstFrame) Received(_ net.Link, frame []byte, _ bool) {
	select {
	case n <- frame:
	default:
	}
}

func (n firstFrame) Closed(l net.Link, _ error) { n.Received(l, nil, true) }
