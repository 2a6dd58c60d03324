package crowd

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"pawnterm/internal/arbiter/client"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Process is a running `pawnterm arbiter serve`.
type Process struct {
	*exec.Cmd
	Identity  client.Identity
	Page, SSH string
}

// Start runs a command line that has --json, and waits until it listens.
func Start(cmd *exec.Cmd) (*Process, error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var listening struct {
		Addr, Page, SSH string
		KeyID           protocol.KeyID `json:"key_id"`
		Key             protocol.HexBytes
	}
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &listening)
	}
	if err != nil {
		return nil, fmt.Errorf("the arbiter did not start: %w", errors.Join(err, cmd.Process.Kill(), cmd.Wait()))
	}
	identity := client.Identity{Address: listening.Addr, KeyID: listening.KeyID, Key: keys.Public(listening.Key)}
	return &Process{Cmd: cmd, Identity: identity, Page: listening.Page, SSH: listening.SSH}, nil
}

// Kill is kill -9, and may be called again.
func (p *Process) Kill() {
	// Either fails only for a process that has already ended.
	_ = p.Process.Kill()
	_ = p.Wait()
}
