//go:build unix

package engine

import (
	"os/exec"
	"syscall"
)

// isolate gives the engine a process group of its own. Ctrl+C and Ctrl+Z then
// pass it by, and killing a wrapper script kills what the script started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
