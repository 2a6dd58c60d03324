package netns

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

const threadNamespace = "/proc/thread-self/ns/net"

func unshare() (namespace *os.File, err error) {
	err = onThread(func() error {
		if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
			return os.NewSyscallError("unshare", err)
		}
		namespace, err = os.Open(threadNamespace)
		return err
	})
	return namespace, err
}

func within(namespace *os.File, f func() error) error {
	return onThread(func() error {
		if err := enter(namespace); err != nil {
			return err
		}
		return f()
	})
}

func enter(namespace *os.File) error {
	return os.NewSyscallError("setns", unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET))
}

// onThread lends f a thread that it may move to another namespace.
func onThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		home, err := os.Open(threadNamespace)
		if err == nil {
			defer home.Close()
			// A thread that can't go home stays locked, and so ends with this goroutine.
			if err = f(); enter(home) == nil {
				runtime.UnlockOSThread()
			}
		}
		done <- err
	}()
	return <-done
}
