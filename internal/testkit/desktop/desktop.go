//go:build linux

// Package desktop runs a command in a real terminal, xterm or kitty, on an X
// server of its own. It moves the real mouse, and sees only pixels.
package desktop

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/image/bmp"

	"pawnterm/internal/testkit/ptytest"
)

// Programs is what must be installed, besides the terminal.
func Programs() []string { return []string{"Xvfb", "xdotool", "import"} }

// Options describe the window.
type Options struct {
	Terminal      string // "xterm", which has sixels, or "kitty"
	Columns, Rows int
	FontSize      int // in points
	Light         bool
}

// Window is a terminal on a screen of its own.
type Window struct {
	server, terminal *exec.Cmd
	env              []string
	id               string
}

func (o Options) command(dir string) []string {
	ink, paper := "#d8d8dc", "#1a1b21"
	if o.Light {
		ink, paper = "#24242a", "#ffffff"
	}
	const font = "DejaVu Sans Mono"
	if o.Terminal == "xterm" {
		return []string{
			"xterm", "-ti", "vt340", "-tn", "xterm-256color", "-fa", font, "-fs", strconv.Itoa(o.FontSize), "-fg", ink, "-bg", paper,
			"-xrm", "*forceBoxChars: true", "-b", "6", "-geometry", fmt.Sprintf("%dx%d+40+40", o.Columns, o.Rows), "-e",
		}
	}
	args := []string{"kitty", "--config", "NONE", "--directory", dir}
	for _, setting := range []string{
		"font_family=" + font, fmt.Sprint("font_size=", o.FontSize), "foreground=" + ink, "background=" + paper, "window_padding_width=6",
		"remember_window_size=no", fmt.Sprintf("initial_window_width=%dc", o.Columns), fmt.Sprintf("initial_window_height=%dc", o.Rows),
		"update_check_interval=0", "enable_audio_bell=no", "cursor_blink_interval=0", "shell_integration=disabled",
	} {
		args = append(args, "-o", setting)
	}
	return args
}

// Open runs command in a new window, with dir as its home. The caller must Close it.
func Open(options Options, dir string, command ...string) (*Window, error) {
	w := &Window{server: exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0", "1920x1200x24")}
	if err := w.open(options, dir, command); err != nil {
		w.Close()
		return nil, fmt.Errorf("opening %s: %w", options.Terminal, err)
	}
	return w, nil
}

func (w *Window) open(options Options, dir string, command []string) error {
	w.server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	announced, err := w.server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := w.server.Start(); err != nil {
		return err
	}
	display, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		return err
	}
	w.env = []string{"DISPLAY=:" + strings.TrimSpace(display), "HOME=" + dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "LIBGL_ALWAYS_SOFTWARE=1"}
	args := slices.Concat(options.command(dir), command)
	w.terminal = exec.Command(args[0], args[1:]...)
	w.terminal.Env = w.env
	if err := w.terminal.Start(); err != nil {
		return err
	}
	id, err := w.run("timeout", fmt.Sprint(ptytest.Patience.Seconds()), "xdotool", "search", "--sync", "--onlyvisible", "--class", options.Terminal)
	if err != nil {
		return err
	}
	w.id = strings.TrimSpace(string(id))
	return w.Do("windowfocus " + w.id)
}

// Close ends the terminal, which hangs up on its command, and the server.
func (w *Window) Close() {
	for _, cmd := range []*exec.Cmd{w.terminal, w.server} {
		if cmd != nil && cmd.Process != nil {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Wait()
		}
	}
}

func (w *Window) run(name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	var complaint bytes.Buffer
	cmd.Env, cmd.Stderr = w.env, &complaint
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, &complaint)
	}
	return output, nil
}

// Do runs xdotool's commands, such as "key ctrl+z" or "mousedown 1".
func (w *Window) Do(commands ...string) error {
	_, err := w.run("xdotool", strings.Fields(strings.Join(commands, " "))...)
	return err
}

// MoveTo is the command that moves the mouse to a pixel of the window.
func (w *Window) MoveTo(at image.Point) string {
	// kitty learns where the mouse is only from a move within its window.
	return fmt.Sprintf("mousemove --window %[1]s -- %[2]d %[3]d mousemove --window %[1]s -- %[4]d %[3]d", w.id, at.X+1, at.Y, at.X)
}

// Resize is the command that gives the window a size in pixels.
func (w *Window) Resize(size image.Point) string {
	return fmt.Sprintf("windowsize %s %d %d", w.id, size.X, size.Y)
}

// Hide is the commands that take the window off the screen and put it back, which loses its pixels.
func (w *Window) Hide() string {
	return fmt.Sprintf("windowunmap --sync %[1]s windowmap --sync %[1]s windowfocus %[1]s", w.id)
}

// Await takes screenshots until check finds no fault, and returns the last.
func (w *Window) Await(check func(image.Image) error) (image.Image, error) {
	for deadline := time.Now().Add(ptytest.Patience); ; time.Sleep(50 * time.Millisecond) {
		file, err := w.run("import", "-silent", "-window", w.id, "-type", "TrueColor", "bmp3:-")
		if err != nil {
			return nil, err
		}
		shot, err := bmp.Decode(bytes.NewReader(file))
		if err != nil {
			return nil, err
		}
		if err = check(shot); err == nil || time.Now().After(deadline) {
			return shot, err
		}
	}
}

// Save writes a screenshot as a PNG file.
func Save(path string, shot image.Image) error {
	var file bytes.Buffer
	if err := png.Encode(&file, shot); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
