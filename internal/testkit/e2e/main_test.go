// Package e2e tests the built binary as its users run it.
package e2e

import (
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

func TestMain(m *testing.M) { ptytest.Main(m) }
