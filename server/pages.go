package server

import (
	"hash/maphash"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/adrg/xdg"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/fault"
	"pytest-report-lsp/reportcore/view"
)

const (
	maxOpenPages = 16
	pageLifetime = 7 * 24 * time.Hour
)

type renderer func(*view.View) ([]byte, error)

// pages are the documents that have been opened. They live in the user's cache
// folder, and are written again after each load, off the event loop.
type pages struct {
	server *server
	latest atomic.Pointer[func() *view.View] // what is on screen
	due    atomic.Bool                       // a rewriting is waiting to start

	mu    sync.Mutex // held while writing
	shown []page
	seed  maphash.Seed
	sweep sync.Once
}

type page struct {
	path   string
	render renderer
	digest uint64
}

func newPages(s *server) *pages { return &pages{server: s, seed: maphash.MakeSeed()} }

func pagesDir() string { return filepath.Join(xdg.CacheHome, reportcore.Name) }

// path gives each workspace its own pages.
func (p *pages) path(v *view.View, name string) string {
	workspace := ""
	for _, folder := range v.Folders {
		workspace += folder.Path + "\x00"
	}
	return filepath.Join(pagesDir(), disk.FileName(workspace)[:8], name)
}

func (p *pages) view() *view.View { return (*p.latest.Load())() }

func (p *pages) open(path string, render renderer) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sweep.Do(removeOldPages)
	content, err := render(p.view())
	if err == nil {
		err = disk.Replace(path, content)
	}
	if err != nil {
		return err
	}
	shown := []page{{path, render, maphash.Bytes(p.seed, content)}}
	for _, other := range p.shown {
		if other.path != path && len(shown) < maxOpenPages {
			shown = append(shown, other)
		}
	}
	p.shown = shown
	return nil
}

// rewrite returns at once. Of several loads that come during one writing, only the last is written.
func (p *pages) rewrite(v func() *view.View) {
	if p.latest.Store(&v); p.due.Swap(true) {
		return
	}
	go func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.due.Store(false)
		for i := range p.shown {
			_ = fault.Contain(func() { p.update(&p.shown[i], p.view()) })
		}
	}()
}

func (p *pages) update(shown *page, v *view.View) {
	content, err := shown.render(v)
	digest := maphash.Bytes(p.seed, content)
	if err == nil && digest != shown.digest {
		if err = disk.Replace(shown.path, content); err == nil {
			shown.digest = digest
			p.server.notify("pytestReport/page", map[string]string{"path": shown.path})
		}
	}
	if err != nil {
		logger().Warningf("%s: %s", shown.path, err)
	}
}

func removeOldPages() {
	files, _ := filepath.Glob(filepath.Join(pagesDir(), "*", "*"))
	for _, file := range files {
		if stamp, err := disk.Stat(file); err == nil && time.Since(stamp.Modified) > pageLifetime {
			_ = os.Remove(file)
			_ = os.Remove(filepath.Dir(file)) // only if it is empty now
		}
	}
}
