package net

import (
	"os/exec"
	"syscall"
)

// shell writes the command line itself: Go would escape a double quote in a way that cmd does not read.
func shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + command + `"`}
	return cmd
}
