package browser

// PhoneOnItsSide is Phone in landscape.
var PhoneOnItsSide = Size{720, 390, true}

// Point is a place on the screen, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Touch puts a finger on the screen, and slides it through any further points. Lift takes it off.
func (p *Page) Touch(path ...Point) {
	p.t.Helper()
	kind := "touchStart"
	for _, at := range path {
		p.call("Input.dispatchTouchEvent", params{"type": kind, "touchPoints": []Point{at}}, nil)
		kind = "touchMove"
	}
}

// Lift ends a Touch.
func (p *Page) Lift() {
	p.t.Helper()
	p.call("Input.dispatchTouchEvent", params{"type": "touchEnd", "touchPoints": []Point{}}, nil)
}

// Reload loads the page again, as its button does.
func (p *Page) Reload() {
	p.t.Helper()
	url := Eval[string](p, "location.href")
	p.Go("about:blank")
	p.Go(url)
}
