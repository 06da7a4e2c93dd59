package runner

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/system/disk"
)

// removeDoubtfulBytecode deletes what Python may have compiled from an earlier text of some files. Python goes by
// a file's size and the second of its time, so it runs the old code after a quick edit such as + to -.
func removeDoubtfulBytecode(edited []string) {
	const doubt = 2 * time.Second // the rest of that second, and the time that compiling takes
	for _, path := range edited {
		module, isPython := strings.CutSuffix(filepath.Base(path), ".py")
		source, err := os.Stat(path)
		if !isPython || err != nil {
			continue
		}
		cache := filepath.Join(filepath.Dir(path), "__pycache__")
		entries, _ := disk.ReadDir(cache)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), module+".") || !strings.HasSuffix(entry.Name(), ".pyc") {
				continue
			}
			if compiled, err := entry.Info(); err == nil && compiled.ModTime().Before(source.ModTime().Add(doubt)) {
				_ = os.Remove(filepath.Join(cache, entry.Name()))
			}
		}
	}
}
