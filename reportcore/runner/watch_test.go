package runner

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWatchWaitsForTheEndOfASave(t *testing.T) {
	for name, c := range map[string]struct {
		begin       func(path string) error
		ends, waits time.Duration
	}{
		"written at once": {func(string) error { return nil }, time.Hour, savePause},
		"moved away":      {func(path string) error { return os.Rename(path, path+"~") }, 32 * time.Millisecond, 35 * time.Millisecond},
		"emptied":         {func(path string) error { return os.Truncate(path, 0) }, 32 * time.Millisecond, 35 * time.Millisecond},
		"deleted":         {os.Remove, time.Hour, (maxSave + 1) * savePause},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "cart.py")
				write := func() {
					if err := os.WriteFile(path, []byte("x = 1\n"), 0o600); err != nil {
						t.Error(err)
					}
				}
				write()
				if err := c.begin(path); err != nil {
					t.Fatal(err)
				}
				defer time.AfterFunc(c.ends, write).Stop()
				began, pending := time.Now(), []string{path}
				awaitQuiet(t.Context(), filepath.Dir(path), func() (paths []string) {
					paths, pending = pending, nil
					return paths
				})
				if waited := time.Since(began); waited != c.waits {
					t.Errorf("waited %v, want %v", waited, c.waits)
				}
			})
		})
	}
}
