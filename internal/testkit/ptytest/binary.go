package ptytest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// binaryDir is set while Main runs.
var binaryDir string

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "pawnterm")
	if output, err := exec.Command("go", "build", "-o", path, "pawnterm/cmd/pawnterm").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building pawnterm: %w\n%s", err, output)
	}
	return path, nil
})

// Main is the TestMain of a package that calls Binary.
func Main(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "pawnterm-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// Binary is the path of pawnterm, built once for all tests. PAWNTERM_BINARY
// names one to test instead, such as an installed one.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("PAWNTERM_BINARY"); path != "" {
		return path
	}
	if binaryDir == "" {
		t.Fatal("ptytest.Binary needs TestMain to call ptytest.Main")
	}
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
