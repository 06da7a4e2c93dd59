package store

import "testing"

// The same name as in the other module.
func TestOpen(t *testing.T) {
	t.Run("read only", func(t *testing.T) {
		t.Error("locked")
	})
}
