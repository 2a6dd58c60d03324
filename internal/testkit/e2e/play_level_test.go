package e2e

import "testing"

func TestSoloKeepsItsLevelWhenResumed(t *testing.T) {
	t.Parallel()
	home := newPlayHome(t, "ada")
	p := home.solo("--level", "2")
	p.hear(`"opponent":"builtin level 2"`)
	p.send("Nf3")
	p.awaitPly(2)
	p.kill()
	p = home.solo("--resume")
	p.send("Ng1")
	p.resignAt(4)
	p.wantExit(0)
}
