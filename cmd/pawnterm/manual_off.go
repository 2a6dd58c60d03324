//go:build !manual

package main

import "github.com/spf13/cobra"

// buildCommands are those that only scripts/release needs, and builds with the tag "manual".
func buildCommands() []*cobra.Command { return nil }
