//go:build unix && !linux

package engine

import "syscall"

// dieWithParent can't be asked for here. An engine still sees its input end.
func dieWithParent(*syscall.SysProcAttr) {}
