package source

import (
	"maps"
	"sync"
	"sync/atomic"

	"pytest-report-lsp/reportcore/system/disk"
)

// Cache holds files as they were last read from disk. It is safe for concurrent
// use, but only one goroutine may call Revalidate.
type Cache struct {
	current atomic.Pointer[generation]
}

// generation is one state of the files. It gains entries, and none of them ever changes.
type generation struct {
	number  int
	mu      sync.Mutex
	entries map[string]entry
}

type entry struct {
	file  *File // nil when there is none to read
	stamp disk.Stamp
}

// NewCache returns an empty cache.
func NewCache() *Cache { return cacheOf(&generation{entries: map[string]entry{}}) }

func cacheOf(g *generation) *Cache {
	c := &Cache{}
	c.current.Store(g)
	return c
}

// Frozen returns the files as they are now, whatever c goes on to read again.
// A file that nobody has asked for yet is read when somebody does, once.
func (c *Cache) Frozen() *Cache { return cacheOf(c.current.Load()) }

// Get is a Lookup. It touches the disk only the first time for a path.
func (c *Cache) Get(path string) *File {
	g := c.current.Load()
	if cached, found := g.find(path); found {
		return cached.file
	}
	fresh := read(path)
	g.mu.Lock()
	defer g.mu.Unlock()
	if cached, found := g.entries[path]; found {
		return cached.file
	}
	g.entries[path] = fresh
	return fresh.file
}

func (g *generation) find(path string) (entry, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	cached, found := g.entries[path]
	return cached, found
}

func (g *generation) copyEntries() map[string]entry {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.entries)
}

// buffers hold a file's bytes until they have been copied into its text.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func read(path string) entry {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	data, stamp, err := disk.ReadInto(*buffer, path, disk.MaxSource)
	if err != nil {
		return entry{stamp: stamp}
	}
	*buffer = data
	file := New(path, string(disk.Text(data)))
	file.Modified = stamp.Modified
	return entry{file: file, stamp: stamp}
}

// reread keeps the same File for the same text, so that what was derived from it holds.
func reread(path string, old *File) entry {
	fresh := read(path)
	if old != nil && fresh.file != nil && fresh.file.Text == old.Text {
		fresh.file = old
	}
	return fresh
}

// Revalidate reads again the files that have changed. It returns a number
// that is the same as last time only if none has.
func (c *Cache) Revalidate() int {
	last := c.current.Load()
	next := &generation{number: last.number, entries: last.copyEntries()}
	for path, old := range next.entries {
		if now, err := disk.Stat(path); !old.stamp.Vouches(now) && (err == nil || old.file != nil) {
			if next.entries[path] = reread(path, old.file); next.entries[path].file != old.file {
				next.number++
			}
		}
	}
	c.current.Store(next)
	return next.number
}

// Newer returns a file as it is on disk, if the cache holds other text for it. It leaves the cache alone.
func (c *Cache) Newer(path string) (file *File, differs bool) {
	old, held := c.current.Load().find(path)
	if !held {
		return nil, false
	}
	file = reread(path, old.file).file
	return file, file != old.file
}

// Holds reports whether a path has been asked for.
func (c *Cache) Holds(path string) bool {
	_, found := c.current.Load().find(path)
	return found
}

// Paths lists the files that exist and have been read.
func (c *Cache) Paths() (paths []string) {
	for path, entry := range c.current.Load().copyEntries() {
		if entry.file != nil {
			paths = append(paths, path)
		}
	}
	return paths
}
