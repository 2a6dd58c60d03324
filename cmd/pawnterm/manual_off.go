//go:build !manual

package main

import "github.com/spf13/cobra"

// addManualCommand adds one only for scripts/release, which builds with the tag "manual".
func addManualCommand(*cobra.Command) {}
