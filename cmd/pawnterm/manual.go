//go:build manual

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// Only scripts/release builds this file: a Markdown parser would slow every start.
func addManualCommand(root *cobra.Command) {
	root.AddCommand(&cobra.Command{
		Use:    "manual DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root.DisableAutoGenTag = true
			header := &doc.GenManHeader{Section: "1", Source: "pawnterm " + root.Version, Manual: "pawnterm manual"}
			return doc.GenManTree(root, header, args[0])
		},
	})
}
