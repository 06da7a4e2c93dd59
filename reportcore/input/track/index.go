package track

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/system/clock"
)

// SourceIndex lists the workspace's files by base name. It is made only when a
// report's files are not where they usually are.
type SourceIndex struct {
	mu    sync.Mutex // Lookup can be called for several reports at once.
	files map[string][]string
	stale bool
	made  time.Time
	cost  time.Duration
}

// Lookup lists the files with a base name.
func (x *SourceIndex) Lookup(ctx context.Context, folders []string, base string) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.files == nil || x.stale {
		began := clock.Now()
		x.files = map[string][]string{}
		for _, folder := range folders {
			for name, paths := range find.SourceFiles(ctx, folder) {
				x.files[name] = append(x.files[name], paths...)
			}
		}
		x.stale, x.made, x.cost = ctx.Err() != nil, clock.Now(), clock.Since(began)
	}
	paths := slices.Clone(x.files[base])
	slices.Sort(paths) // Workspace folders can hold each other.
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// Age is called for each new run, which may name new files. A large workspace
// is not walked for every one.
func (x *SourceIndex) Age() {
	x.stale = x.stale || x.cost < 20*time.Millisecond || clock.Since(x.made) > 50*x.cost
}
