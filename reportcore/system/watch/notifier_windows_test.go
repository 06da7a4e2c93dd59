package watch

import (
	"maps"
	"os"
	"slices"
	"testing"
)

func (n *notifier) WatchList() []string { return slices.Collect(maps.Keys(n.readers)) }

func TestNoFolderBelowAWantedOneIsHeldOpen(t *testing.T) {
	r := newRig(t, true, nil)
	r.write("cache/d/logs/x", "src/shop/x")
	r.set(".", "cache/d/logs", "src/shop", "report/missing")
	r.live("cache/d/logs")
	if open := r.open(); len(open) != 1 {
		t.Errorf("%q are open", open)
	}
	r.must(os.RemoveAll(r.path("cache/d")))
	r.must(os.Rename(r.path("src"), r.path("lib")))
	r.await("cache/d/logs", "src/shop")
	r.live("cache/d/logs")

	r.set("cache/d/logs")
	r.live("cache/d/logs")
}
