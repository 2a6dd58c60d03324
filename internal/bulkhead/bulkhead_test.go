package bulkhead

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestTryReturnsAPanicWithItsStack(t *testing.T) {
	if err := Try(func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("without a panic: %v", err)
	}
	err := Try(func() error { panic("on purpose") })
	if err == nil || !strings.HasPrefix(err.Error(), "panic: on purpose") || !strings.Contains(err.Error(), t.Name()) {
		t.Errorf("with one: %v", err)
	}
}
