package engine

import "syscall"

// dieWithParent ends even a hung engine when pawnterm is killed outright.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
