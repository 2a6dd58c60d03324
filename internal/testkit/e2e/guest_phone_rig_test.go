//go:build unix

package e2e

import (
	"flag"
	"fmt"
	stdnet "net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pawnterm/internal/testkit/browser"
)

var phonePictures = flag.String("phone-pictures", "", "have the phone's tests save its screens in this folder")

// phoneWiFi stands between a phone and the page, so that a test can lose its connections.
type phoneWiFi struct {
	url string
	// Connections from before the latest outage carry nothing more, and nobody is told.
	outages atomic.Int32
	mu      sync.Mutex
	open    []stdnet.Conn
}

func (h *guestHall) wifi() *phoneWiFi {
	listener, err := stdnet.Listen("tcp", "127.0.0.1:0")
	h.must(err)
	w := &phoneWiFi{url: "http://" + listener.Addr().String() + "/"}
	h.Cleanup(func() { _ = listener.Close(); w.reset() })
	page := strings.Trim(strings.TrimPrefix(h.process.Page, "http:"), "/")
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := stdnet.Dial("tcp", page)
			if err != nil {
				_ = near.Close()
				continue
			}
			w.mu.Lock()
			w.open = append(w.open, near, far)
			w.mu.Unlock()
			go w.carry(near, far, w.outages.Load())
			go w.carry(far, near, w.outages.Load())
		}
	}()
	return w
}

func (w *phoneWiFi) carry(from, to stdnet.Conn, outages int32) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if w.outages.Load() != outages {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			_ = to.Close()
			return
		}
	}
}

// reset closes every connection.
func (w *phoneWiFi) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, conn := range w.open {
		_ = conn.Close()
	}
	w.open = nil
}

// phoneUser is Chromium at a phone's size, and a finger.
type phoneUser struct {
	*browser.Page
	hall *guestHall
	wifi *phoneWiFi
}

// scan opens what the QR code holds, and takes the first tap.
func (h *guestHall) scan() *phoneUser {
	wifi := h.wifi()
	p := &phoneUser{browser.Open(h.T, wifi.url, browser.Phone), h, wifi}
	p.tap("#play")
	p.Await(`document.activeElement?.id === "name"`)
	return p
}

// phone goes on to the lobby, with the second tap.
func (h *guestHall) phone(name string) *phoneUser {
	p := h.scan()
	p.Type(name)
	p.tap("#enter")
	p.Await(`$("#lobby").checkVisibility()`)
	return p
}

func (p *phoneUser) tap(selector string) {
	p.hall.Helper()
	p.tapOn(fmt.Sprintf("$(%q)", selector))
}

func (p *phoneUser) tapOn(element string) {
	p.hall.Helper()
	p.Await(`%s?.checkVisibility() && !%[1]s.disabled`, element)
	p.Touch(browser.Eval[browser.Point](p.Page, `((e) => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return {x: box.right - Math.min(box.width / 2, 40), y: box.y + box.height / 2};
	})(%s)`, element))
	p.Lift()
}

func (p *phoneUser) typeInto(selector, text string) {
	p.hall.Helper()
	p.tap(selector)
	p.Await(`document.activeElement === $(%q)`, selector)
	p.Type(text)
}

// press taps a button by its label, within a part of the page.
func (p *phoneUser) press(within, label string) {
	p.hall.Helper()
	p.tap(fmt.Sprintf("%s [data-label=%q]", within, label))
}

func (p *phoneUser) challenge(name string) {
	p.hall.Helper()
	p.tapOn(fmt.Sprintf(`all("#peers .row").find((row) => row.querySelector(".name").textContent === %q)`, name))
}

// centre finds a square as a player would, by the board's own labels.
func (p *phoneUser) centre(square string) browser.Point {
	p.hall.Helper()
	return browser.Eval[browser.Point](p.Page, `((label) => {
		const board = $("#board").getBoundingClientRect(), snap = (at) => (Math.floor(at / board.width * 8) + .5) * board.width / 8;
		return {x: board.x + snap(label(%q).x - board.x), y: board.y + snap(label(%q).bottom - 2 - board.y)};
	})((name) => all("#board text").find((label) => label.textContent === name).getBoundingClientRect())`, square[:1], square[1:])
}

func (p *phoneUser) tapSquares(squares ...string) {
	p.hall.Helper()
	for _, square := range squares {
		p.Touch(p.centre(square))
		p.Lift()
	}
}

func (p *phoneUser) drag(from, to string) {
	p.hall.Helper()
	p.Touch(p.centre(from), p.centre(to))
	p.Lift()
}

// sees waits for a move to be the newest in the list.
func (p *phoneUser) sees(san string) {
	p.hall.Helper()
	p.Await(`$("#table").checkVisibility() && $("#offline").hidden && text("#moves li:last-child") === %q`, san)
}

func (p *phoneUser) awaitTurn() {
	p.hall.Helper()
	p.Await(`$("#us .clock.turn")?.checkVisibility()`)
}

// save downloads the finished game as a "PGN" or a "Report".
func (p *phoneUser) save(label, suffix string) (saved []byte) {
	p.hall.Helper()
	p.press("#tools", "Save")
	p.press("#menu", label)
	p.hall.eventually(label+" is saved", func() bool {
		if files, _ := filepath.Glob(filepath.Join(p.Downloads, "*"+suffix)); len(files) > 0 {
			saved, _ = os.ReadFile(files[0])
			_ = os.Remove(files[0])
		}
		return len(saved) > 0
	})
	p.press("#menu", "Close")
	return saved
}

// look checks that the screen fits a phone both ways up, and saves pictures if they are wanted.
func (p *phoneUser) look(name string) {
	p.hall.Helper()
	for _, size := range []browser.Size{browser.PhoneOnItsSide, browser.Phone} {
		p.Resize(size)
		p.Await(`innerWidth === %d && document.documentElement.scrollWidth === innerWidth`, size.Width)
		p.Await(`all("button, input, select, a").filter((e) => e.checkVisibility()).every((e) => Math.min(e.offsetWidth, e.offsetHeight) >= 44)`)
		p.Await(`$("#table").hidden || $("#board").clientWidth >= 360 && all("#table > *, #table .button, dialog[open] .button").every((e) => e.getBoundingClientRect().bottom <= innerHeight)`)
		p.picture(fmt.Sprintf("%s-%d", name, size.Width))
	}
}

func (p *phoneUser) picture(name string) {
	if *phonePictures != "" {
		time.Sleep(500 * time.Millisecond) // for pieces that slide
		p.Screenshot(filepath.Join(*phonePictures, name+".png"))
	}
}

func (p *phoneUser) token() string {
	return browser.Eval[string](p.Page, `JSON.parse(localStorage.getItem("pawnterm.guest")).token`)
}

func (p *phoneUser) gamesPage() string { return browser.Eval[string](p.Page, `$("#games").href`) }
