package engine

import (
	"os/exec"
	"syscall"
)

// isolate lets Ctrl+C pass the engine by.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
