package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/protocol"
)

func (a *app) manageAccount(ctx context.Context, o joinOptions) error {
	enrolment, err := a.enrolment()
	if err != nil {
		return err
	}
	if enrolment == nil {
		return withHint(errors.New("this device has joined no arbiter"), "Run `pawnterm join ADDR` first.")
	}
	key, err := a.key()
	if err != nil {
		return err
	}
	remote, err := client.NewRemote(enrolment, key)
	if err != nil {
		return err
	}
	if o.newCode {
		code, err := remote.NewCode(ctx)
		if err != nil {
			return err
		}
		return a.printCode(code, enrolment.Address)
	}
	done, err := remote.SignOutEverywhere(ctx)
	if err != nil {
		return err
	}
	return printResult(a, fmt.Sprintf("Other devices revoked: %d. This one stays in the account.\n", done.Revoked), done)
}

func (a *app) printCode(code api.Code, address string) error {
	if a.json {
		return writeJSONLine(a.stdout, code)
	}
	letters := protocol.Printable(code.Code, protocol.MaxName)
	fmt.Fprintf(a.stderr, "Good once, until %s. On the other device: pawnterm join %s --code %s\n", code.Expires.Local().Format(time.TimeOnly), address, letters)
	_, err := fmt.Fprintln(a.stdout, letters)
	return err
}
