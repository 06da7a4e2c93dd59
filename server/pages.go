package server

import (
	"cmp"
	"context"
	"hash/maphash"
	"os"
	"sync"
	"sync/atomic"

	"pytest-report-lsp/reportcore/system/fault"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/pagecache"
)

const maxOpenPages = 16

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

func (p *pages) view() *view.View { return (*p.latest.Load())() }

func (p *pages) open(ctx context.Context, path string, render renderer) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sweep.Do(pagecache.RemoveOld)
	v := p.view()
	var content []byte
	err := v.Run(ctx, func() (err error) {
		content, err = render(v)
		return err
	})
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = pagecache.Of(v).Write(path, content)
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
	p.latest.Store(&v)
	if p.due.Swap(true) {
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
		if err = pagecache.Of(v).Write(shown.path, content); err == nil {
			shown.digest = digest
			p.server.notify("pytestReport/page", map[string]string{"path": shown.path})
		}
	}
	if err != nil {
		logger().Warningf("%s: %s", shown.path, err)
		// The old page may hold text that has been forgotten since.
		_ = os.Remove(shown.path)
		shown.digest = 0
	}
}

// eraseClosed removes the cached pages that no load will write again.
func (p *pages) eraseClosed(workspace pagecache.Workspace) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var open []string
	for _, shown := range p.shown {
		open = append(open, shown.path)
	}
	return workspace.Erase(open...)
}

// detached makes views of what is on screen now, for work off the event loop.
func (s *server) detached() func() *view.View {
	lookup := s.lookup()
	base := s.view.On(lookup)
	return func() *view.View { return base.On(lookup) }
}
