package source

import (
	"maps"
	"sync"

	"pytest-report-lsp/reportcore/disk"
)

// Cache holds files as they were last read from disk. It is safe for concurrent use.
type Cache struct {
	mu         sync.Mutex
	entries    map[string]entry
	generation int
}

type entry struct {
	file  *File // nil when there is none to read
	stamp disk.Stamp
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{entries: map[string]entry{}} }

// Get is a Lookup. It touches the disk only the first time for a path.
func (c *Cache) Get(path string) *File {
	c.mu.Lock()
	cached, found := c.entries[path]
	c.mu.Unlock()
	if found {
		return cached.file
	}
	fresh := read(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	if cached, found := c.entries[path]; found {
		return cached.file
	}
	c.entries[path] = fresh
	return fresh.file
}

func read(path string) entry {
	data, stamp, err := disk.Read(path, disk.MaxSource)
	if err != nil {
		return entry{stamp: stamp}
	}
	file := New(path, string(disk.Text(data)))
	file.Modified = stamp.Modified
	return entry{file: file, stamp: stamp}
}

// Revalidate reads again the files that have changed. It returns a number
// that is the same as last time only if none has.
func (c *Cache) Revalidate() int {
	c.mu.Lock()
	entries := maps.Clone(c.entries)
	c.mu.Unlock()
	for path, old := range entries {
		if now, err := disk.Stat(path); !old.stamp.Vouches(now) && (err == nil || old.file != nil) {
			c.Reread(path)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.generation
}

// Reread reads one file again, if it has been asked for before. The same
// text stays the same File, so that what was derived from it holds.
func (c *Cache) Reread(path string) {
	if !c.Holds(path) {
		return
	}
	fresh := read(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[path].file; old != nil && fresh.file != nil && fresh.file.Text == old.Text {
		fresh.file = old
	} else if fresh.file != old {
		c.generation++
	}
	c.entries[path] = fresh
}

// Holds reports whether a path has been asked for.
func (c *Cache) Holds(path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, found := c.entries[path]
	return found
}

// Paths lists the files that exist and have been read.
func (c *Cache) Paths() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	paths := make([]string, 0, len(c.entries))
	for path, entry := range c.entries {
		if entry.file != nil {
			paths = append(paths, path)
		}
	}
	return paths
}
