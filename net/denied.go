package net

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
)

const localNetworkSetting = "allow your terminal in System Settings > Privacy & Security > Local Network"

var (
	// ErrNotSent is wrapped by a dial whose packets did not leave this machine.
	ErrNotSent      = errors.New("this machine can't send")
	errLocalNetwork = errors.New(localNetworkSetting)
)

// SilenceHint is the system's own likely reason that nothing on the LAN answers, or "".
func SilenceHint() string {
	if runtime.GOOS == "darwin" {
		return "On macOS, " + localNetworkSetting + "."
	}
	return ""
}

// sendError puts a failure to send in plain words.
func sendError(err error) error { return explainSend(err, runtime.GOOS) }

func explainSend(err error, system string) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		err = call.Err
	}
	switch {
	case system == "darwin" && errors.Is(err, syscall.EHOSTUNREACH): // how macOS denies a program the LAN
		return fmt.Errorf("%w; %w", err, errLocalNetwork)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("%w; a firewall on this machine forbids it", err)
	}
	return err
}
