package netns

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// OnlyIPv6 leaves host i with the one address fe80::(i+1).
func (lan *LAN) OnlyIPv6() (err error) {
	for i, h := range lan.Hosts {
		h.Addr = fmt.Sprintf("fe80::%d", i+1)
		err = errors.Join(err, h.ip("addr flush dev "+Interface, "addr add "+h.Addr+"/64 nodad dev "+Interface))
	}
	return err
}

// Wire joins two hosts by a second network, wire0, on which they are 10.88.0.1 and 10.88.0.2.
func (h *Host) Wire(other *Host) error {
	return errors.Join(
		h.ip("link add wire0 up type veth peer name wire0 netns "+other.path(), "addr add 10.88.0.1/24 dev wire0"),
		other.ip("addr add 10.88.0.2/24 dev wire0", "link set wire0 up", "link show wire0"),
		h.ip("link show wire0"),
	)
}

// Avahi is a shell script's first lines, which start an Avahi daemon for the host NAME.local. Run it with Isolated.
func Avahi(name string) string {
	return strings.Join([]string{
		"PATH=$PATH:/usr/sbin; hostname " + name,
		"mount -t tmpfs none /run && mkdir /run/dbus && dbus-daemon --system --fork || exit",
		"avahi-daemon --no-chroot --no-drop-root --no-rlimits --daemonize || exit\n",
	}, "\n")
}

// Isolated runs a shell script whose mounts, host name and daemons are its own, and end with it.
func (h *Host) Isolated(script string) *exec.Cmd {
	return h.Command("unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child", "sh", "-c", script)
}

// A Tap notes the mDNS multicast that reaches a host.
type Tap struct {
	sockets []*net.UDPConn
	mu      sync.Mutex
	times   []time.Time
}

// Tap listens on one of the host's interfaces, in both IP versions. The caller must Close it.
func (h *Host) Tap(name string) (*Tap, error) {
	t := new(Tap)
	return t, h.Do(func() error {
		on, err := net.InterfaceByName(name)
		if err != nil {
			return err
		}
		for network, group := range map[string]string{"udp4": "224.0.0.251", "udp6": "ff02::fb"} {
			socket, err := net.ListenMulticastUDP(network, on, &net.UDPAddr{IP: net.ParseIP(group), Port: 5353})
			if err != nil {
				return err
			}
			t.sockets = append(t.sockets, socket)
			go t.note(socket)
		}
		return nil
	})
}

func (t *Tap) note(socket *net.UDPConn) {
	_ = socket.SetReadBuffer(1 << 22) // the default holds 200 packets
	for buffer := make([]byte, 1); ; {
		if _, err := socket.Read(buffer); err != nil {
			return
		}
		t.mu.Lock()
		t.times = append(t.times, time.Now())
		t.mu.Unlock()
	}
}

// Since counts the packets after that time: all of them, and the most in any one second.
func (t *Tap) Since(start time.Time) (total, peak int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first, _ := slices.BinarySearchFunc(t.times, start, time.Time.Compare)
	times := t.times[first:]
	for i, at := range times {
		end, _ := slices.BinarySearchFunc(times, at.Add(time.Second), time.Time.Compare)
		peak = max(peak, end-i)
	}
	return len(times), peak
}

// Close ends the listening.
func (t *Tap) Close() {
	for _, socket := range t.sockets {
		_ = socket.Close()
	}
}
