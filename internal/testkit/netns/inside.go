package netns

import (
	"os"
	"regexp"
	"testing"
)

const insideVariable = "PAWNTERM_TEST_INSIDE"

// Inside lets a top-level test run whole on a host that has only lo. Called normally, it runs the test
// again in a child process there, and returns false: the caller returns. In the child it returns true.
func Inside(t *testing.T) bool {
	t.Helper()
	if os.Getenv(insideVariable) == t.Name() {
		return true
	}
	host := ForTest(t, 1).Hosts[0]
	if err := host.Down(); err != nil {
		t.Fatal(err)
	}
	child := host.Command(os.Args[0], "-test.v", "-test.timeout=2m", "-test.run=^"+regexp.QuoteMeta(t.Name())+"$")
	child.Env = append(os.Environ(), insideVariable+"="+t.Name(), "GORACE=atexit_sleep_ms=0")
	output, err := child.CombinedOutput()
	t.Logf("inside the namespace:\n%s", output)
	if err != nil {
		t.Fatal(err)
	}
	return false
}
