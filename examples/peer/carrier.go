package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"

	"github.com/coder/websocket"
)

// A carrier moves whole messages. A failed write shows at the next read.
type carrier interface {
	read() ([]byte, error)
	write(message []byte)
}

// pipe is stdin and stdout, with a line of hex for each message.
type pipe struct{ *bufio.Scanner }

func newPipe() pipe { return pipe{bufio.NewScanner(os.Stdin)} }

func (pipe) write(message []byte) { fmt.Printf("%x\n", message) }

func (p pipe) read() ([]byte, error) {
	if !p.Scan() {
		return nil, errors.Join(errors.New("the pipe closed"), p.Err())
	}
	return hex.DecodeString(p.Text())
}

// socket is a WebSocket, whose messages are binary.
type socket struct{ *websocket.Conn }

func dial(url string) (socket, error) {
	conn, _, err := websocket.Dial(context.Background(), url, nil)
	return socket{conn}, err
}

func (s socket) write(message []byte) {
	_ = s.Write(context.Background(), websocket.MessageBinary, message)
}

func (s socket) read() ([]byte, error) {
	_, message, err := s.Read(context.Background())
	return message, err
}

func (s socket) hangUp() { _ = s.Close(websocket.StatusNormalClosure, "") }
