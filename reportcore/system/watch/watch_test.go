package watch

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

type rig struct {
	*testing.T
	*Watcher
	root  string
	syncs int
}

func newRig(t *testing.T, notified bool, change func(*limits)) *rig {
	r := &rig{T: t, root: t.TempDir()}
	var system *notifier
	if notified {
		var err error
		system, err = newNotifier()
		r.must(err)
	}
	l := systemLimits()
	l.pollEvery = 2 * time.Millisecond
	if change != nil {
		change(&l)
	}
	r.Watcher = start(system, l)
	t.Cleanup(r.closeAndWait)
	return r
}

// closeAndWait lets go of the folders, as Wine removes none that is open.
func (r *rig) closeAndWait() {
	r.Close()
	for open := r.plan.notifier != nil; open; {
		_, open = <-r.plan.notifier.Events
	}
}

// eachWay runs a test with notifications, with none, and with too few.
func eachWay(t *testing.T, test func(*rig)) {
	t.Run("notified", func(t *testing.T) { test(newRig(t, true, nil)) })
	t.Run("polled", func(t *testing.T) { test(newRig(t, false, nil)) })
	t.Run("capped", func(t *testing.T) { test(newRig(t, true, func(l *limits) { l.watches, l.pollAtOnce = 1, 1 })) })
	t.Run("refused", func(t *testing.T) {
		r := newRig(t, true, nil)
		r.must(r.plan.notifier.Close()) // Every Add now fails, as when watches run out.
		test(r)
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.root, name) }

func (r *rig) set(names ...string) {
	var folders []string
	for _, name := range names {
		folders = append(folders, r.path(name))
	}
	r.Set(folders)
}

func (r *rig) write(names ...string) {
	for _, name := range names {
		r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		r.must(os.WriteFile(r.path(name), []byte(name), 0o644))
	}
}

// await waits until all the names are reported, and returns all that was.
func (r *rig) await(names ...string) map[string]bool {
	r.Helper()
	return r.until(names, func(seen map[string]bool) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !seen[r.path(name)] })
	})
}

func (r *rig) until(what any, done func(seen map[string]bool) bool) map[string]bool {
	r.Helper()
	seen := map[string]bool{}
	for !done(seen) {
		select {
		case <-r.Changed():
			for _, path := range r.Drain() {
				seen[path] = true
			}
		case <-time.After(20 * time.Second):
			r.Fatalf("waited for %q, saw %q", what, slices.Sorted(maps.Keys(seen)))
		}
	}
	return seen
}

// live shows that a folder is followed: a file is seen to come and to go.
// While its watch is being moved, the folder may be reported in the file's place.
func (r *rig) live(folder string) map[string]bool {
	r.Helper()
	all := map[string]bool{}
	for range 100 {
		r.syncs++
		name := fmt.Sprintf("%s/sync%d", folder, r.syncs)
		r.write(name)
		maps.Copy(all, r.await(name))
		r.must(os.Remove(r.path(name)))
		seen := r.until(name, func(seen map[string]bool) bool { return seen[r.path(name)] || seen[r.path(folder)] })
		if maps.Copy(all, seen); !seen[r.path(folder)] {
			return all
		}
	}
	r.Fatalf("%s never settles", folder)
	return nil
}

func (r *rig) polled() (names []string) {
	r.withPlan(func(p *plan) {
		for _, folder := range p.polled {
			names = append(names, filepath.Base(folder))
		}
	})
	return names
}

// open lists the folders that the system has been given.
func (r *rig) open() (folders []string) {
	r.withPlan(func(p *plan) { folders = p.notifier.WatchList() })
	return folders
}

func TestFileEvents(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.set(".")
		r.write("a")
		r.await("a")
		r.must(os.WriteFile(r.path("a"), []byte("b"), 0o644))
		r.await("a")
		r.must(os.Rename(r.path("a"), r.path("b")))
		r.await("a", "b")
		r.must(os.Remove(r.path("b")))
		r.await("b")
	})
}

func TestFolderAppearsAtAnyDepth(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.set("a/b/c/d")
		r.write("noise", "a/noise", "a/b/c/d/report")
		seen := r.await("a/b/c/d", "a/b/c/d/report")
		maps.Copy(seen, r.live("a/b/c/d"))
		if seen[r.path("noise")] || seen[r.path("a/noise")] {
			r.Error("an ancestor's file was reported")
		}
	})
}

func TestFolderIsMadeAgain(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.set(".", "a/b/c")
		for i, name := range []string{"a/b/c", "a/b", "a"} {
			r.live("a/b/c")
			r.must(os.RemoveAll(r.path(name)))
			r.live("a/b/c")
			r.must(os.Rename(r.path(name), r.path(fmt.Sprint("old", i))))
		}
		r.live("a/b/c")
	})
}

func TestTopFolderGoesAndComes(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.write("a/b/x")
		r.set("a/b")
		r.must(os.RemoveAll(r.path("a")))
		r.await("a/b")
		r.live("a/b")

		r.must(os.Rename(r.path("a"), r.path("old")))
		r.write("a/b/y")
		r.set("a/b")
		r.live("a/b")
	})
}

func TestSetReportsOnlyRecentEntriesOfNewFolders(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.write("a/new", "a/old")
		r.must(os.Chtimes(r.path("a/old"), time.Time{}, time.Now().Add(-time.Minute)))
		r.set("a")
		if seen := r.await("a/new"); len(seen) != 1 {
			r.Error(seen)
		}
	})
}

func TestQuietWhenNothingMatters(t *testing.T) {
	r := newRig(t, true, nil)
	r.write("a/x", "b/x", "c/x")
	r.set("a", "b")
	r.await("a/x", "b/x")
	r.set("c", "a")
	r.set("c", "a")
	r.write("b/x")
	if seen := r.live("a"); seen[r.path("a/x")] || seen[r.path("b/x")] || seen[r.path("a")] {
		t.Error(seen)
	}
	if polled, open := r.polled(), r.open(); len(polled) != 0 || len(open) != 2 {
		t.Error(polled, open)
	}
}

func TestLinks(t *testing.T) {
	eachWay(t, func(r *rig) {
		r.write("one/x", "two/x")
		r.must(os.Symlink("one", r.path("link")))
		r.set(".", "link", "one")
		r.write("one/y")
		r.await("link/y", "one/y")

		r.must(os.Remove(r.path("link")))
		r.must(os.Symlink("two", r.path("link")))
		r.live("link")
		r.live("one")

		r.must(os.RemoveAll(r.path("two")))
		r.write("two/z")
		r.await("link/z")
	})
}

func TestEarlierFoldersGetTheWatches(t *testing.T) {
	for name, change := range map[string]func(*limits){
		"watches":     func(l *limits) { l.watches = 2 },
		"descriptors": func(l *limits) { l.descriptors = 2 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, true, change)
			r.write("a/x", "b/x", "c/x")
			for _, order := range [][]string{{"a", "b", "c"}, {"c", "b", "a"}} {
				r.set(order...)
				if polled := r.polled(); !slices.Equal(polled, order[2:]) {
					t.Errorf("of %v, %v is polled", order, polled)
				}
				r.live("a")
				r.live("c")
			}
		})
	}
}

func TestOverflowReportsEveryFolder(t *testing.T) {
	r := newRig(t, true, nil)
	r.set(".", "missing")
	r.plan.notifier.Errors <- fsnotify.ErrEventOverflow
	r.await(".", "missing")
	r.live("missing")

	r.Close()
	for i := range 2 * maxPending {
		r.report(fmt.Sprint(i))
	}
	if paths := r.Drain(); len(paths) > maxPending+2 || !slices.Contains(paths, r.root) {
		t.Errorf("%d paths", len(paths))
	}
}

func TestChurnLosesNoFolder(t *testing.T) {
	eachWay(t, func(r *rig) {
		random := rand.New(rand.NewPCG(1, 2))
		folders := []string{"a", "a/b", "a/b/c", "a/d", "e"}
		r.set(".", "a/b/c", "a/d", "e")
		for round := range 25 {
			for step := range 10 {
				switch name := folders[random.IntN(len(folders))]; random.IntN(4) {
				case 0:
					r.must(os.RemoveAll(r.path(name)))
				case 1:
					_ = os.Rename(r.path(name), r.path(fmt.Sprint("old", round, "-", step)))
				case 2:
					r.set(".", "a/b/c", "a/d", "e", name)
				default:
					r.write(name + "/x")
				}
			}
			for _, folder := range []string{"a/b/c", "a/d", "e"} {
				r.live(folder)
			}
		}
	})
}

func TestCloseEndsTheNotifier(t *testing.T) {
	w := New()
	w.Close()
	w.Close()
	w.Set([]string{t.TempDir()})
	if _, open := <-w.plan.notifier.Events; open || len(w.Drain()) > 0 {
		t.Error("still watching")
	}
}

func BenchmarkSetUnchanged(b *testing.B) {
	folders := []string{b.TempDir()}
	for i := range 600 {
		folders = append(folders, filepath.Join(folders[0], fmt.Sprint(i)))
		if err := os.Mkdir(folders[i+1], 0o755); err != nil {
			b.Fatal(err)
		}
	}
	w := New()
	defer w.Close()
	w.Set(folders)
	for b.Loop() {
		w.Set(folders)
	}
}
