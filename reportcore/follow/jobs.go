package follow

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/fault"
)

// editPause lets the writes of one save or checkout end before the code is read.
const editPause = 250 * time.Millisecond

// jobs is the part of a Follower that reads the code, and finds what broke a test, beside the loads.
type jobs struct {
	readingCode, blaming bool
	codeFolders          chan []string // for the goroutine that watches them; nil until there is code to watch
	stores               map[<-chan struct{}]bool
}

func (f *Follower) startJobs() {
	f.readCode()
	f.watchCode()
	f.beside(&f.jobs.blaming, f.workspace.BlameJob)
	for _, news := range f.workspace.StoreNews() {
		f.listenTo(news)
	}
}

func (f *Follower) readCode() { f.beside(&f.jobs.readingCode, f.workspace.CodeJob) }

// beside runs the next job of one kind, unless one is running or there is none, and then has the workspace loaded.
func (f *Follower) beside(busy *bool, next func() reportcore.Job) {
	if *busy || f.ctx.Err() != nil {
		return
	}
	job := next()
	if *busy = job != nil; job == nil {
		return
	}
	f.loop.Beside(func() func() bool {
		var apply func()
		err := fault.Contain(func() { apply = job(f.ctx) })
		return func() bool {
			// A fault would only come again, so it leaves the kind of job busy for good.
			if *busy = err != nil; err == nil {
				apply()
			}
			f.due = true
			return false
		}
	})
}

// watchCode has the folders of the code watched. Setting many watches is slow, so no load waits for it.
func (f *Follower) watchCode() {
	folders := f.workspace.CodeFolders()
	if f.jobs.codeFolders == nil {
		if len(folders) == 0 {
			return
		}
		f.jobs.codeFolders = make(chan []string, 1)
		go f.followCode(f.newWatcher(false), f.jobs.codeFolders)
	}
	select {
	case <-f.jobs.codeFolders: // They are out of date.
	default:
	}
	f.jobs.codeFolders <- folders
}

func (f *Follower) followCode(w watcher, folders <-chan []string) {
	defer w.Close()
	var watched []string
	for {
		select {
		case <-f.ctx.Done():
			return
		case now := <-folders:
			if !slices.Equal(now, watched) {
				_ = fault.Contain(func() { w.Set(now) })
			}
			watched = now
		case <-w.Changed():
			time.Sleep(editPause)
			paths := w.Drain()
			f.loop.Do(func() bool {
				f.codeChanged(paths)
				return false
			})
		}
	}
}

// codeChanged has the code read again if any of the paths is part of it.
func (f *Follower) codeChanged(paths []string) {
	if len(paths) > 0 && f.shown != nil && f.workspace.Tracker.AutoRefresh() {
		f.workspace.CodeMayHaveChanged(paths)
		f.readCode()
	}
}

// listenTo loads again when another process has stored a run first, whose facts then count.
func (f *Follower) listenTo(news <-chan struct{}) {
	if f.jobs.stores[news] {
		return
	}
	if f.jobs.stores == nil {
		f.jobs.stores = map[<-chan struct{}]bool{}
	}
	f.jobs.stores[news] = true
	go func() {
		for f.ctx.Err() == nil {
			select {
			case <-news:
				f.loop.Do(func() bool {
					f.due = f.due || f.workspace.Tracker.AutoRefresh()
					return false
				})
			case <-f.ctx.Done():
			}
		}
	}()
}
