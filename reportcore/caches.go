package reportcore

import (
	"maps"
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
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// cacheDelay lets a run's report overtake pytest's cache, which can be written just before it.
const cacheDelay = 700 * time.Millisecond

// pytestCache is one cache of pytest's, for one load.
type pytestCache struct {
	history.Cache
	folder   snapshot.Folder
	readable bool
	files    func() *locate.Resolver
}

// prepare reads the cache. One that is being written, or is damaged, says nothing.
func (c *pytestCache) prepare(l *load, p *project) {
	sessionEnd := filepath.Join(filepath.Dir(c.Path), find.SessionEnd)
	data, stamp, err := disk.Read(c.Path, disk.MaxReport)
	if disk.IsMissing(err) {
		data, err = []byte("{}"), nil
	}
	if err != nil {
		return
	}
	listed, err := lastfailed.Read(data)
	ended, _ := disk.Stat(sessionEnd)
	c.Changed, c.Content, c.readable = result.At(stamp.Modified), xxhash.Sum64(data), err == nil
	c.Ran = max(c.Changed, result.At(ended.Modified))
	if c.Changed == 0 {
		c.Changed = c.Ran
	}
	sources := l.sourcesOf(p)
	c.files = sync.OnceValue(func() *locate.Resolver {
		return sources.Finder.Resolver(sources.Project, c.Rootdir, c.Rootdir, &result.Run{Naming: result.PytestPath})
	})
	resolver := func() *resolve.Resolver { return resolve.New(sources, c.files(), c.Path, nil) }
	c.Listed = sync.OnceValue(func() []result.TestKey { return resolver().Listed(listed) })
	c.Collected = func() []result.TestKey {
		data, _, _ := disk.Read(sessionEnd, disk.MaxReport)
		if collected, err := lastfailed.Read(data); err == nil {
			return resolver().Keys(collected)
		}
		return nil
	}
}

func (p *project) cacheStates() (states []*history.Cache) {
	for _, c := range p.caches {
		if c.readable {
			states = append(states, &c.Cache)
		}
	}
	return states
}

// noteCaches gives each cache that discovery found to its project, once.
func (l *load) noteCaches(folder snapshot.Folder, rootdirs map[string]string) {
	p := l.projectOf(folder)
	for _, path := range slices.Sorted(maps.Keys(rootdirs)) {
		if !slices.ContainsFunc(p.caches, func(c *pytestCache) bool { return c.Path == path }) {
			p.caches = append(p.caches, &pytestCache{Cache: history.Cache{Path: path, Rootdir: rootdirs[path]}, folder: folder})
		}
	}
}

// importCaches comes after the reports, as a cache counts only for what they do not explain.
func (l *load) importCaches() {
	l.cacheDue = time.Time{}
	for _, p := range l.shownProjects {
		if len(l.runningIn(p)) > 0 {
			continue // The run may have written the cache already, and explains it when it ends.
		}
		for _, c := range p.caches {
			if !c.readable || l.found.Paused[c.folder.Path] || p.history.KnowsCache(&c.Cache) {
				continue
			}
			if due := c.Ran.Time().Add(cacheDelay); l.answered && clock.Until(due) > 0 && clock.Until(due) <= cacheDelay && !p.history.Explains(&c.Cache) {
				l.cacheDue = due
			} else {
				p.history.ImportCache(&c.Cache)
			}
		}
	}
}
