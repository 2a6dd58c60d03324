//go:build !unix

package main

// runInBackground has nothing to do where there is no job control.
func runInBackground() {}
