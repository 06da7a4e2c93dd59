package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"pytest-report-lsp/reportcore/system/disk"
)

// recent is how far back a newly watched folder's changes are reported. It is
// also the coarsest step of a file system's clock.
const recent = 2 * time.Second

// listing is the entries of a folder, by name.
type listing map[string]entry

type entry struct {
	fs.FileInfo
	seen time.Time
}

// list is empty, not nil, for a folder that cannot be read.
func list(folder string) listing {
	now := time.Now()
	entries, _ := disk.ReadDir(folder)
	found := make(listing, len(entries))
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			found[e.Name()] = entry{info, now}
		}
	}
	return found
}

// recentEntries goes by polling's last look where there is one: polling would
// never report the removal of a file that it had not seen.
// Any goroutine may call its result.
func (p *plan) recentEntries(folder string) func() (paths []string) {
	place, asked := p.places[folder], time.Now()
	if place.at != folder {
		return func() []string { return nil }
	}
	entries := p.watches[place.real].listing
	return func() (paths []string) {
		if entries == nil {
			entries = list(folder)
		}
		for name, e := range entries {
			if min(e.seen.Sub(e.ModTime()), asked.Sub(e.ModTime())) < recent {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
		return paths
	}
}

// rewritten reports whether a file may differ from what it was at e.
func (e entry) rewritten(now entry) bool {
	step := 20 * time.Millisecond
	if e.ModTime().Nanosecond() == 0 {
		step = recent
	}
	// A second write within one step of the clock leaves the time as it was.
	return e.Size() != now.Size() || e.Mode() != now.Mode() || !e.ModTime().Equal(now.ModTime()) ||
		e.seen.Sub(e.ModTime()).Abs() < step
}

// poll looks at the next folders that the system does not follow.
func (p *plan) poll() {
	for range min(len(p.polled), p.limits.pollAtOnce) {
		p.turn = (p.turn + 1) % len(p.polled)
		p.compare(p.polled[p.turn], p.watches[p.polled[p.turn]])
	}
	appeared := map[string]bool{}
	for _, folder := range p.awaited {
		if disk.IsFolder(folder) {
			appeared[folder] = true
		}
	}
	if len(appeared) > 0 {
		p.renew(appeared)
	}
}

// compare makes the events that the system would have sent since the last look.
func (p *plan) compare(folder string, w *watch) {
	send := func(name string, op fsnotify.Op) {
		p.owner.handle(fsnotify.Event{Name: filepath.Join(folder, name), Op: op})
	}
	before := w.listing
	w.listing = list(folder)
	for name, now := range w.listing {
		switch was, existed := before[name]; {
		case !existed, was.Mode().Type() != now.Mode().Type(), !os.SameFile(was.FileInfo, now.FileInfo):
			send(name, fsnotify.Create)
		case now.Mode().Type() == fs.ModeSymlink && was.rewritten(now): // A new link can get the old inode.
			send(name, fsnotify.Create)
		case !now.IsDir() && was.rewritten(now):
			send(name, fsnotify.Write)
		}
	}
	for name := range before {
		if _, exists := w.listing[name]; !exists {
			send(name, fsnotify.Remove)
		}
	}
	if len(w.listing) == 0 && !disk.IsFolder(folder) {
		send("", fsnotify.Remove)
	}
}
