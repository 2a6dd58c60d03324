package net

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing"
)

// roleVariable makes the test binary a program for other tests to start.
const roleVariable = "PAWNTERM_TEST_ROLE"

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard) // as the program does
	switch os.Getenv(roleVariable) {
	case "peer":
		runPeer(os.Args[1], os.Args[2])
	case "pipe":
		runPipe()
	default:
		_ = flag.Set("test.parallel", "8") // the slow tests only wait; -parallel still overrides this
		m.Run()
	}
}

func testBinary(t *testing.T) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

// runPipe echoes frames over stdin and stdout.
func runPipe() {
	r := newRecorder()
	link, err := Pipe(context.Background(), os.Stdin, os.Stdout, bo, false, r)
	if err != nil {
		panic(err)
	}
	for {
		select {
		case frame := <-r.ordered:
			link.Send(frame)
		case cause := <-r.closed:
			fmt.Fprintln(os.Stderr, cause)
			return
		}
	}
}

type printer struct{}

func (printer) Opened(link Link)                      { fmt.Println("opened", link.Addr()) }
func (printer) Received(_ Link, frame []byte, _ bool) { fmt.Println("received", string(frame)) }
func (printer) Closed(_ Link, err error)              { fmt.Println("closed:", err) }

// runPeer announces itself, prints what happens, and obeys "dial ADDR" and "send TEXT". It multicasts.
func runPeer(name, iface string) {
	e, err := Listen(Config{Key: ada, Interface: iface}, printer{})
	if err != nil {
		panic(err)
	}
	d := NewDiscovery(DiscoveryConfig{Interface: iface})
	d.Announce(Presence{Name: name, Key: ada.Public(), Port: e.Port()})
	fmt.Println("listening")
	go d.Browse(context.Background(), func(list []Sighting) {
		var seen []string
		for _, s := range list {
			seen = append(seen, fmt.Sprint(s.Name, " ", s.Addrs))
		}
		fmt.Println("sees", seen)
	})
	var link Link
	for commands := bufio.NewScanner(os.Stdin); commands.Scan(); {
		if verb, argument, _ := strings.Cut(commands.Text(), " "); verb == "send" {
			link.Send([]byte(argument))
		} else if link, err = e.DialAny(context.Background(), []string{argument}, nil); err != nil {
			fmt.Println(err)
		}
	}
}
