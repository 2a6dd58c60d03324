package main

import "github.com/spf13/cobra"

func init() {
	extendRoot(func(a *app, root *cobra.Command) {
		addSettingFlags(root.Flags(), "time", "color", "public")
		root.RunE = func(cmd *cobra.Command, _ []string) error {
			return a.runSession(cmd, face{}, func(s *session) (func() error, error) {
				return func() error { return nil }, s.goOnline()
			})
		}
	})
}
