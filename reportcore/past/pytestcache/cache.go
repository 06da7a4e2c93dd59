// Package pytestcache makes a run out of pytest's own cache, for a session that wrote no report.
// Every session notes there that it ran, and rewrites the list of failing tests only if that changes.
package pytestcache

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// Cache is pytest's cache at one moment, beside one project's history.
type Cache struct {
	Path, Rootdir string
	Ran           result.Instant // when a session last ended
	Files         func() *locate.Resolver

	history *history.History
	changed result.Instant // when the list was written
	tested  result.Instant // when a session last ended that did more than collect
	created result.Instant // when its folder was made, or later
	hasList bool
	content uint64 // a digest of the list
	// listed gives the failing tests. collected has each test that pytest has seen, without its scope,
	// and each file and folder that holds one. Each is worked out when first needed.
	listed    func() []result.TestKey
	collected func() map[result.TestKey]bool
}

// Read reads the cache whose list is at a path. It is nil for one that is being written, or is damaged.
func Read(path, rootdir string, h *history.History, sources resolve.Sources) *Cache {
	data, stamp, err := disk.Read(path, disk.MaxReport)
	c := &Cache{Path: path, Rootdir: rootdir, history: h, hasList: err == nil}
	if disk.IsMissing(err) {
		data, err = []byte("{}"), nil
	}
	if err != nil {
		return nil
	}
	listed, err := lastfailed.Read(data)
	if err != nil {
		return nil
	}
	sessionEnd := filepath.Join(filepath.Dir(path), find.SessionEnd)
	ended, _ := disk.Stat(sessionEnd)
	c.Ran, c.content = max(result.At(stamp.Modified), result.At(ended.Modified)), xxhash.Sum64(data)
	c.changed, c.tested = cmp.Or(result.At(stamp.Modified), c.Ran), cmp.Or(result.At(ended.Modified), c.Ran)
	if above, err := os.Stat(filepath.Dir(filepath.Dir(path))); err == nil {
		c.created = result.At(clock.FromSystem(above.ModTime()))
	}
	c.Files = sync.OnceValue(func() *locate.Resolver {
		return sources.Finder.Resolver(sources.Project, rootdir, rootdir, &result.Run{Naming: result.PytestPath})
	})
	resolver := func() *resolve.Resolver { return resolve.New(sources, c.Files(), path, nil) }
	c.listed = sync.OnceValue(func() []result.TestKey { return resolver().Listed(listed) })
	c.collected = sync.OnceValue(func() map[result.TestKey]bool { return collectedNames(sessionEnd, resolver()) })
	return c
}

func collectedNames(sessionEnd string, resolver *resolve.Resolver) map[result.TestKey]bool {
	data, _, _ := disk.Read(sessionEnd, disk.MaxReport)
	collected, err := lastfailed.Read(data)
	if err != nil {
		return nil
	}
	names := map[result.TestKey]bool{}
	for _, key := range resolver.Keys(collected) {
		names[key.Unscoped()] = true
		for at := key.File; !names[result.TestKey{File: at}]; at = path.Dir(at) {
			names[result.TestKey{File: at}] = true
		}
	}
	return names
}

// Changed is when the list of failing tests was written.
func (c *Cache) Changed() time.Time { return c.changed.Time() }

func (c *Cache) id() uint64 {
	return result.Mix(result.Mix(c.history.Digest(c.Path), c.content), uint64(c.Ran))
}

// IsKnown reports whether the cache has been imported as it is now.
func (c *Cache) IsKnown() bool { return c.history.Record(c.id()) != nil }

// IsExplained reports whether the session that last wrote the cache has a report.
func (c *Cache) IsExplained() bool {
	return slices.ContainsFunc(c.writers(c.Ran), func(r *history.Record) bool { return c.Ran <= r.Ended() })
}

// WrittenBy finds the cache that a run wrote, or nil.
func WrittenBy(draft *history.Record, run *result.Run, caches []*Cache) *Cache {
	for _, c := range caches {
		if run.Naming != result.Foreign && !run.Unfinished && c.Rootdir == draft.Rootdir && draft.CameWith(c.Ran, run) {
			return c
		}
	}
	return nil
}

// Listed is the cache's list, for a run that wrote it and whose report hides failures.
// It is nil once the list has changed.
func (c *Cache) Listed(run *history.Record) *resolve.Cache {
	if !run.Can().LosesResults || c.changed > run.Ended() {
		return nil
	}
	before, _ := c.expected(run.Began() - 1)
	return resolve.NewCache(c.listed(), before)
}

// writers lists the reports' records of the runs that wrote the cache and began by some time, oldest first.
func (c *Cache) writers(until result.Instant) (writers []*history.Record) {
	var records []*history.Record
	for record := range c.history.All() {
		if record.Wrote(c.Path, c.Rootdir, c.Ran) && record.Tests != nil && record.Began() <= until {
			records = append(records, record)
		}
	}
	for _, run := range history.RunsOf(records) {
		writers = append(writers, run.Records[0])
	}
	return writers
}
