// Package e2e tests the built binary as its users run it.
package e2e

import (
	"flag"
	"runtime"
	"strconv"
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for timeouts, so more can run at once than there are cores. The command line still overrides it.
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	ptytest.Main(m)
}
