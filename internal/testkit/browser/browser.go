// Package browser drives a headless Chromium, for tests of the arbiter's pages.
// It speaks the DevTools protocol over a pipe, and reaches nothing but 127.0.0.1.
package browser

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"pawnterm/internal/testkit/testenv"
)

const patience = 60 * time.Second

var flags = []string{
	"--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--no-proxy-server", "--disable-quic",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
	"--disable-features=MediaRouter,DialMediaRouteProvider", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
}

// params are a command's arguments, as the protocol's reference names them.
type params map[string]any

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  json.RawMessage
}

// Page is a browser with one tab. An uncaught exception in it fails the test, as
// does anything that the page's security policy refuses.
type Page struct {
	t        testing.TB
	commands *os.File
	answers  chan message
	session  string
	lastID   int
	// Downloads is the folder that it saves files in.
	Downloads string
}

// Open starts a browser that ends with the test, and loads url at a size.
func Open(t testing.TB, url string, size Size) *Page {
	t.Helper()
	p := &Page{t: t, answers: make(chan message, 1), Downloads: t.TempDir()}
	p.start(testenv.Program(t, "chromium"))
	var opened struct{ TargetID, SessionID string }
	p.call("Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": p.Downloads}, nil)
	p.call("Target.createTarget", params{"url": "about:blank"}, &opened)
	p.call("Target.attachToTarget", params{"targetId": opened.TargetID, "flatten": true}, &opened)
	p.session = opened.SessionID
	p.call("Runtime.enable", nil, nil)
	p.call("Log.enable", nil, nil)
	p.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	p.Resize(size)
	p.Go(url)
	return p
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Page) start(chromium string) {
	// Not t.TempDir, which fails the test if one of the browser's processes still writes there.
	profile, err := os.MkdirTemp("", "chromium")
	p.must(err)
	cmd := exec.Command(chromium, append([]string{"--user-data-dir=" + profile}, flags...)...)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirInput, commands, err := os.Pipe()
	p.must(err)
	defer theirInput.Close()
	output, theirOutput, err := os.Pipe()
	p.must(err)
	defer theirOutput.Close()
	p.commands, cmd.ExtraFiles = commands, []*os.File{theirInput, theirOutput}
	p.must(cmd.Start())
	var reading sync.WaitGroup
	reading.Go(func() { p.read(output) })
	p.t.Cleanup(func() {
		defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = commands.Close() // which tells it to exit
		_ = cmd.Wait()
		_ = output.Close()
		reading.Wait()
		_ = os.RemoveAll(profile)
	})
}

func (p *Page) read(output *os.File) {
	defer close(p.answers)
	for reader := bufio.NewReader(output); ; {
		text, err := reader.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(text[:len(text)-1], &m) != nil {
			return
		}
		var logged struct{ Entry struct{ Source string } }
		switch {
		case m.ID != 0:
			p.answers <- m
		case m.Method == "Runtime.exceptionThrown",
			m.Method == "Log.entryAdded" && json.Unmarshal(m.Params, &logged) == nil && logged.Entry.Source == "security":
			p.t.Errorf("the browser complains: %s", m.Params)
		}
	}
}

// call runs a command, and reads its answer into result unless that is nil.
func (p *Page) call(method string, args params, result any) {
	p.t.Helper()
	p.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{p.lastID, method, args, p.session})
	p.must(err)
	_, err = p.commands.Write(append(command, 0))
	p.must(err)
	select {
	case answer, open := <-p.answers:
		if !open || answer.Error != nil {
			p.t.Fatalf("%s failed, or the browser has gone: %s", method, answer.Error)
		}
		if result != nil {
			p.must(json.Unmarshal(answer.Result, result))
		}
	case <-time.After(patience):
		p.t.Fatalf("%s got no answer", method)
	}
}
