package store

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

const (
	day    = 24 * time.Hour
	expiry = 90 * day
)

// Sweep removes the files of projects that have been neither written nor seen on the disk for 90 days.
func Sweep(dir string) {
	folder := filepath.Join(dir, "projects")
	entries, _ := disk.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if filepath.Ext(path) == ".db" && age(path) > day && sweepable(path) {
			for _, file := range entries {
				if strings.HasPrefix(file.Name(), entry.Name()) {
					_ = os.RemoveAll(filepath.Join(folder, file.Name()))
				}
			}
		}
	}
}

func age(path string) time.Duration {
	stamp, err := disk.Stat(path)
	if err != nil {
		return 0
	}
	return clock.Since(stamp.Modified)
}

// sweepable also notes, in the file's time, that its project still exists.
func sweepable(path string) bool {
	var project []byte
	err := (&Store{path: path}).viewOnce(0, func(t *transaction) (err error) {
		project, err = t.blob(projectBlob)
		return err
	})
	if err != nil || project == nil {
		return false
	}
	if last := ownerOf(path); last.First != "" {
		project = []byte(last.Path)
	}
	if _, err := os.Stat(string(project)); !disk.IsMissing(err) {
		_ = clock.SetFileTime(path, clock.Now())
		return false
	}
	return age(path) > expiry
}
