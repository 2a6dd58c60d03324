//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// runInBackground lets `play --engine … &` see the end of its input, where the
// shell would stop it for reading the terminal.
func runInBackground() { signal.Ignore(syscall.SIGTTIN) }
