package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/watch"
	"pytest-report-lsp/reportcore/view"
)

const (
	// savePause is the quiet that ends the writes of one save.
	// A file that is missing or empty may be half saved, and gets up to maxSave such pauses.
	savePause, maxSave = 5 * time.Millisecond, 40
	// While git holds its index, it is switching branches. A lock that outlasts maxCheckout was left behind.
	checkoutPause, maxCheckout = 50 * time.Millisecond, 100
)

// Watch runs the affected tests now, and after each change to the code, until the context ends or a run is
// interrupted. Each command gets some added words. show is given the results whenever it goes back to waiting.
func (r *Runner) Watch(ctx context.Context, added []string, show func(*view.View)) error {
	watcher := watch.New()
	defer watcher.Close()
	defer r.dismiss()
	hasChanged := func() bool { return true }
	for news, cut := true, false; ctx.Err() == nil; {
		loaded, err := r.Workspace.Load(ctx, nil)
		if err != nil {
			return err
		}
		v, folders := view.New(loaded), r.Workspace.CodeFolders()
		if len(folders) == 0 {
			return errors.New("--watch needs history and auto_refresh to be on, and a first run of the tests")
		}
		watcher.Set(slices.Concat(folders, r.Workspace.FoldersToWatch()))
		edited := hasChanged()
		if !edited && !cut {
			if news {
				r.prepareFor(v)
				show(v)
			}
			news = false
			r.awaitChange(ctx, watcher)
			continue
		}
		plan, err := NewPlan(r.Workspace, v, Affected(v, folders), added)
		var end Ending
		hasChanged, cut = r.Workspace.CodeChangeFromNow(), false
		switch plan.Commands = withoutDebugger(plan.Commands, added); {
		case err != nil:
		case edited:
			end, cut, err = r.runUntilSave(plan, watcher)
		default: // The last run was cut short by a write that changed nothing, perhaps its own.
			end, err = r.runAll(plan, nil)
		}
		if end.Interrupted {
			return context.Canceled
		} else if err != nil {
			r.Complain(err.Error())
		}
		r.settle(ctx, watcher)
		news = true
	}
	return ctx.Err()
}

// withoutDebugger drops a --pdb that was for one run, as it would stop every later one.
func withoutDebugger(commands []rerun.Command, added []string) []rerun.Command {
	for i := range commands {
		commands[i].Args = slices.DeleteFunc(commands[i].Args, func(word string) bool {
			return (word == "--pdb" || word == "--trace") && !slices.Contains(added, word)
		})
	}
	return commands
}

// prepareFor starts the pytest that the next edit is likeliest to need.
func (r *Runner) prepareFor(v *view.View) {
	tests := slices.Concat(v.FailuresToRerun(), v.Tests[:min(1, len(v.Tests))])
	if commands := v.Reruns(tests[:min(1, len(tests))]...); len(commands) > 0 {
		r.prepare(commands[0])
	}
}

// runUntilSave interrupts pytest when a source file is edited, as its results would come too late and be outdated.
// Any other runner is left to finish: one Ctrl-C may not reach all that it has started.
func (r *Runner) runUntilSave(plan Plan, watcher *watch.Watcher) (_ Ending, cut bool, _ error) {
	edited, ended, left := make(chan struct{}), make(chan struct{}), make(chan struct{})
	// The news of a save can come after the run has begun, which then has that save.
	began := clock.Now()
	isNews := func(path string) bool {
		written := disk.Arrival(path)
		return lang.IsSource(path) && (written.IsZero() || written.After(began))
	}
	go func() {
		defer close(left)
		for {
			select {
			case <-ended:
				return
			case <-watcher.Changed():
				if slices.ContainsFunc(watcher.Drain(), isNews) {
					close(edited)
					return
				}
			}
		}
	}()
	end, err := r.runAll(plan, edited)
	close(ended)
	<-left
	return end, isClosed(edited) && end.Status != 0, err
}

func (r *Runner) awaitChange(ctx context.Context, watcher *watch.Watcher) {
	select {
	case <-ctx.Done():
	case <-watcher.Changed():
		r.settle(ctx, watcher)
	}
}

func (r *Runner) settle(ctx context.Context, watcher *watch.Watcher) {
	awaitQuiet(ctx, checkout.ProjectOf(r.Workspace.Folders()[0].Path), watcher.Drain)
}

// awaitQuiet returns once the writes of a save, or of a switch to another branch, have ended.
func awaitQuiet(ctx context.Context, project string, drain func() []string) {
	lock, written := filepath.Join(project, ".git", "index.lock"), drain()
	for round := range maxCheckout {
		pause := savePause
		if disk.Exists(lock) {
			pause = checkoutPause
		}
		time.Sleep(pause)
		news := drain()
		written = append(written, news...)
		isQuiet := pause == savePause && len(news) == 0 && !disk.Exists(lock)
		if ctx.Err() != nil || isQuiet && (round >= maxSave || !slices.ContainsFunc(written, isHalfSaved)) {
			return
		}
	}
}

// isHalfSaved allows for editors that move a file away or empty it, and then write it.
func isHalfSaved(path string) bool {
	if !lang.IsSource(path) {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}
