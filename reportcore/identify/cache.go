package identify

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format/lastfailed"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// copySlack allows for a project that was copied with new file times.
const copySlack = 100 * time.Millisecond

// failedIDs are the classes in which pytest's cache says that each name fails.
type failedIDs struct {
	classes map[[2]string][]string // by suite and name; nil when the cache is not this run's
	foreign map[string]bool        // suites with a failure that the cache does not know
}

// failedClasses is not ok when the cache says nothing about this run.
func (x *identifier) failedClasses(suite, name string) (classes []string, ok bool) {
	if x.cache == nil {
		x.cache = x.readCache()
	}
	if x.cache.classes == nil || x.cache.foreign[suite] {
		return nil, false
	}
	return slices.Clone(x.cache.classes[[2]string{suite, name}]), true
}

// cachePath is the rootdir's cache: where cache_dir puts it, if that is inside, else the usual one.
func (x *identifier) cachePath() string {
	for _, path := range x.Caches {
		if dir := filepath.Dir(path); !strings.Contains(dir, ".pytest_cache") && locate.ProjectOf(dir) == x.report.Rootdir {
			return path
		}
	}
	return lastfailed.In(x.report.Rootdir)
}

// isOfALaterRun judges by when the cache was written. pytest writes it after the last test and just
// before the report. A report that was copied in has a new time, so the run's own length decides then.
func (x *identifier) isOfALaterRun(written time.Time) bool {
	if written.After(x.Written.Add(copySlack)) {
		return true
	}
	// Durations leave out collecting the tests, wording their failures and writing the report.
	const startUp, coverage, perTest, perFailure = 30 * time.Second, 2 * time.Second, 10 * time.Millisecond, 200 * time.Millisecond
	var testing, overhead time.Duration
	for i := range x.Run.Cases {
		testing, overhead = testing+x.Run.Cases[i].Duration, overhead+perTest
		if x.Run.Cases[i].Status.Failing() {
			overhead += perFailure
		}
	}
	return x.report.Dated && written.Sub(x.Run.Start) > startUp+2*testing+overhead && x.Written.Sub(written) > coverage+overhead
}

func (x *identifier) readCache() *failedIDs {
	ids := &failedIDs{}
	path := x.cachePath()
	data, stamp, err := disk.Read(path, disk.MaxReport)
	if err != nil || x.isOfALaterRun(stamp.Modified) {
		return ids
	}
	// lastfailed is written only when it changes, but nodeids by every run that
	// uses the cache. An older one means that this run was elsewhere, or without it.
	if all, err := disk.Stat(filepath.Join(filepath.Dir(path), "nodeids")); err == nil && all.Modified.Before(x.Run.Start.Add(-copySlack)) {
		return ids
	}
	cache, err := lastfailed.Read(data)
	if err != nil {
		return ids
	}
	ids.classes, ids.foreign = map[[2]string][]string{}, map[string]bool{}
	for _, c := range cache.Cases {
		key := [2]string{c.Suite, c.Name}
		ids.classes[key] = append(ids.classes[key], c.Extra.Class)
	}
	for i := range x.Run.Cases {
		if c := &x.Run.Cases[i]; c.Status.Failing() && c.Name != result.CollectionError && ids.classes[[2]string{c.Suite, c.Name}] == nil {
			ids.foreign[c.Suite] = true
		}
	}
	return ids
}
