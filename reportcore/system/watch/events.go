package watch

import (
	"maps"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// routes lead from the system's events to the caller's paths. The maps are
// replaced, never changed.
type routes struct {
	wanted    map[string]bool
	lineage   map[string]bool     // the wanted folders and all their ancestors
	spellings map[string][]string // of each watched folder, by its real path
}

func (w *Watcher) setRoutes(r routes) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.routes = r
}

// receive handles the system's events until the notifier is closed.
func (w *Watcher) receive(notifier *notifier) {
	for {
		select {
		case event, open := <-notifier.Events:
			if !open {
				return
			}
			w.handle(event)
		case _, open := <-notifier.Errors:
			if !open {
				return
			}
			// On Windows, errors other than ErrEventOverflow also mean lost events, or a watch that has ended.
			w.overflow()
		}
	}
}

// handle takes one event, from the system or from polling.
func (w *Watcher) handle(event fsnotify.Event) {
	gone := event.Has(fsnotify.Remove | fsnotify.Rename)
	name := filepath.Clean(event.Name)
	blinded := event.Has(fsnotify.Create) && w.plan.limits.blindedBy(name)

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, folder := range w.routes.spellings[filepath.Dir(name)] {
		if blinded {
			w.stale[folder] = true
		}
		path := filepath.Join(folder, filepath.Base(name))
		if w.routes.lineage[path] && (gone || event.Has(fsnotify.Create)) {
			w.stale[path] = true
		}
		if w.routes.wanted[folder] {
			w.reportLocked(path)
		}
	}
	if gone {
		for _, folder := range w.routes.spellings[name] {
			w.stale[folder] = true
		}
	}
	if len(w.stale) > 0 {
		signal(w.wake)
	}
}

// overflow assumes the worst after events were lost.
func (w *Watcher) overflow() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.overflowed = true
	maps.Copy(w.stale, w.routes.lineage)
	signal(w.changed)
	signal(w.wake)
}
