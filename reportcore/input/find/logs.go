package find

import (
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/system/disk"
)

const (
	byPlugin = "the pytest plugin"
	// logFolder is where the plugin writes, within pytest's cache folder.
	logFolder = "d/report-lsp"
)

// logName is a date, a time and microseconds, and then what stays the same in one environment.
var logName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{8}-\d{6}-\d{6}(-.*\.jsonl)$`) })

// environmentCaches are the cache folders that tox and nox keep for their environments. Some may not exist.
func environmentCaches(root string, entries []fs.DirEntry) (caches []string) {
	for _, tool := range []string{".tox", ".nox"} {
		if !has(entries, tool) {
			continue
		}
		environments, _ := disk.ReadDir(filepath.Join(root, tool))
		for _, environment := range environments {
			caches = append(caches, filepath.Join(root, tool, environment.Name(), CacheFolder))
		}
	}
	return caches
}

// logsIn makes one report of each environment's logs. The newest is current, and the others are its earlier runs.
func (f *finder) logsIn(cache string) {
	folder := filepath.Join(cache, logFolder)
	entries, err := disk.ReadDir(folder)
	if err == nil || disk.Exists(cache) || cache == filepath.Join(f.folder, CacheFolder) {
		f.watch(folder)
	}
	byName := map[string][]string{}
	for _, entry := range entries {
		if match := logName().FindStringSubmatch(entry.Name()); match != nil {
			// A log is empty for a moment as its run starts.
			if info, err := entry.Info(); err == nil && info.Size() > 0 {
				name := filepath.Join(folder, "*"+match[1])
				byName[name] = append(byName[name], filepath.Join(folder, entry.Name()))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		logs := byName[name]
		f.offer(Candidate{Path: logs[len(logs)-1], LastingName: name, Earlier: logs[:len(logs)-1], Origin: byPlugin})
	}
}

// LabelledAs is the path that a report's label is taken from. The plugin's logs, whose
// own names change with every run, go by their environment and the folder that holds their cache.
func LabelledAs(path, lastingName string) string {
	cache, file, isLog := strings.Cut(lastingName, filepath.FromSlash("/"+logFolder+"/*-"))
	if !isLog {
		return path
	}
	return filepath.Join(filepath.Dir(cache), strings.TrimSuffix(file, filepath.Ext(file)))
}
