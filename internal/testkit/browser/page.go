package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// Size is a screen, in CSS pixels.
type Size struct {
	Width, Height int
	Touch         bool
}

// The screens that the pages are made for.
var (
	Projector = Size{1920, 1080, false}
	Phone     = Size{390, 720, true}
)

// Resize changes the screen.
func (p *Page) Resize(s Size) {
	p.call("Emulation.setDeviceMetricsOverride", params{"width": s.Width, "height": s.Height, "deviceScaleFactor": 1, "mobile": s.Touch}, nil)
	p.call("Emulation.setTouchEmulationEnabled", params{"enabled": s.Touch}, nil)
}

// Go loads an address.
func (p *Page) Go(url string) {
	p.t.Helper()
	p.call("Page.navigate", params{"url": url}, nil)
	p.Await(`location.href === %q && document.readyState === "complete"`, url)
}

// helpers may be used in any expression.
const helpers = `const $ = (s) => document.querySelector(s), all = (s) => [...document.querySelectorAll(s)], text = (s) => $(s)?.innerText ?? "";`

// Eval is the value of a JavaScript expression, which is formatted as by Printf. In it, $ and
// all take a selector, and text gives what an element shows.
func Eval[T any](p *Page, format string, args ...any) T {
	p.t.Helper()
	var answer struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	expression := fmt.Sprintf(format, args...)
	p.call("Runtime.evaluate", params{"expression": "{" + helpers + "(" + expression + ")}", "returnByValue": true, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, answer.ExceptionDetails)
	}
	return answer.Result.Value
}

// Holds reports whether an expression is truthy.
func (p *Page) Holds(format string, args ...any) bool {
	p.t.Helper()
	return Eval[bool](p, "Boolean(%s)", fmt.Sprintf(format, args...))
}

// Await waits until an expression holds.
func (p *Page) Await(format string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !p.Holds(format, args...); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never: %s\nThe page says: %s", fmt.Sprintf(format, args...), Eval[string](p, `text("body")`))
		}
	}
}

// Want fails the test unless an expression holds now.
func (p *Page) Want(format string, args ...any) {
	p.t.Helper()
	if !p.Holds(format, args...) {
		p.t.Errorf("not so: %s\nThe page says: %s", fmt.Sprintf(format, args...), Eval[string](p, `text("body")`))
	}
}

// Click waits for an element to show, scrolls to it, and clicks its middle.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Await(`$(%q)?.checkVisibility()`, selector)
	box := Eval[struct{ X, Y, Width, Height float64 }](p, `$(%q).scrollIntoView({block: "center"}), $(%[1]q).getBoundingClientRect().toJSON()`, selector)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", params{"type": kind, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
	}
}

var keyCodes = map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}

// Press takes one of the keys in keyCodes.
func (p *Page) Press(key string) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		p.call("Input.dispatchKeyEvent", params{"type": kind, "key": key, "code": key, "windowsVirtualKeyCode": keyCodes[key]}, nil)
	}
}

// Type puts text where the focus is.
func (p *Page) Type(text string) { p.call("Input.insertText", params{"text": text}, nil) }

// Screenshot saves the screen as a PNG file.
func (p *Page) Screenshot(path string) {
	var picture struct{ Data []byte }
	p.call("Page.captureScreenshot", nil, &picture)
	p.must(os.WriteFile(path, picture.Data, 0o600))
}
