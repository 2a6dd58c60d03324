package netns

import (
	"net"
	"testing"
	"time"
)

func socketOn(t *testing.T, host *Host) (conn *net.UDPConn) {
	t.Helper()
	must(t, host.Do(func() (err error) {
		conn, err = net.ListenUDP("udp4", &net.UDPAddr{Port: 9000})
		return err
	}))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFaults(t *testing.T) {
	lan := ForTest(t, 3)
	a, b, c := lan.Hosts[0], lan.Hosts[1], lan.Hosts[2]
	sockets := map[*Host]*net.UDPConn{a: socketOn(t, a), b: socketOn(t, b), c: socketOn(t, c)}
	const sent = 100
	expect := func(when string, from, to *Host, least, most int) {
		t.Helper()
		for range sent {
			_, _ = sockets[from].WriteToUDP([]byte{1}, &net.UDPAddr{IP: net.ParseIP(to.Addr), Port: 9000})
		}
		got := 0
		for ; got < sent; got++ {
			must(t, sockets[to].SetReadDeadline(time.Now().Add(100*time.Millisecond)))
			if _, err := sockets[to].Read(make([]byte, 1)); err != nil {
				break
			}
		}
		if got < least || got > most {
			t.Errorf("%s: %d of %d packets arrived, want %d to %d", when, got, sent, least, most)
		}
	}
	expect("at first", a, b, sent, sent)
	must(t, a.Blackout())
	expect("out of a blackout", a, b, 0, 0)
	expect("into a blackout", b, a, 0, 0)
	must(t, a.Heal())
	must(t, a.Lose(50))
	expect("with half lost", b, a, 20, 80)
	must(t, a.Heal())
	must(t, b.Block(c))
	expect("on a blocked path", b, c, 0, 0)
	expect("beside a blocked path", b, a, sent, sent)
	must(t, a.Down())
	expect("with the interface down", a, b, 0, 0)
	must(t, a.Up())
	must(t, a.SetAddr("10.77.0.99"))
	expect("at a new address", b, a, sent, sent)
}

func TestInsideHasOnlyLoopback(t *testing.T) {
	if !Inside(t) {
		return
	}
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, i := range interfaces {
		if up := i.Flags&net.FlagUp != 0; up != (i.Name == "lo") {
			t.Errorf("%s: up is %v", i.Name, up)
		}
	}
}
