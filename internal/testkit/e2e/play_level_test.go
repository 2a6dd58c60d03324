//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestSoloKeepsItsLevelWhenResumed(t *testing.T) {
	t.Parallel()
	home := newPlayHome(t, "ada")
	p := home.solo("--level", "2")
	p.hear(`"opponent":"builtin (level 2)"`)
	p.send("Nf3")
	p.awaitPly(2)
	p.kill()
	p = home.solo("--resume")
	p.send("Ng1")
	p.resignAt(4)
	p.wantExit(0)
	if strings.Contains(p.transcript(), "now plays for") {
		t.Errorf("another opponent took over:\n%s", p.transcript())
	}
}
