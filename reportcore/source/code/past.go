package code

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// maxChanges bounds the changes that a Past remembers. The oldest versions go first.
const maxChanges = 50_000

// recentVersions are remembered though no run is known to have seen them. Another process may know of one.
const recentVersions = 4

// Change is a file that differs between two versions.
type Change struct {
	Path          string // within the project, with slashes
	Before, After Digest // zero where there is no such file
	Size          int64  // of Before, in bytes
}

// step is a version, as its difference from the one before.
type step struct {
	Version Version
	Changes []Change
	Gap     bool // the difference is not known
}

// Past is the versions that runs saw, and last the code as it was last read.
// It never changes, and any goroutine may use it. A nil Past knows nothing.
type Past struct {
	steps []step // oldest first

	mu     sync.Mutex
	places map[Version]int
	asked  map[[2]Version][]Change
}

func pastOf(steps []step) *Past {
	past := &Past{steps: steps, places: map[Version]int{}, asked: map[[2]Version][]Change{}}
	for i, s := range steps {
		past.places[s.Version] = i
	}
	return past
}

// Latest is the version that was last read, or zero.
func (p *Past) Latest() Version {
	if p == nil || len(p.steps) == 0 {
		return 0
	}
	return p.steps[len(p.steps)-1].Version
}

// Changes lists the files that differ between two versions, by path. The caller must not change the list.
func (p *Past) Changes(from, to Version) (changes []Change, known bool) {
	if p == nil || from == 0 || from == to {
		return nil, from != 0 && from == to
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if changes, known = p.asked[[2]Version{from, to}]; known {
		return changes, true
	}
	start, hasStart := p.places[from]
	end, hasEnd := p.places[to]
	if !hasStart || !hasEnd {
		return nil, false
	}
	whole := joined(p.steps[min(start, end)+1 : max(start, end)+1])
	if whole.Gap {
		return nil, false
	}
	for i := 0; start > end && i < len(whole.Changes); i++ {
		c := whole.Changes[i]
		whole.Changes[i] = Change{Path: c.Path, Before: c.After, After: c.Before}
	}
	p.asked[[2]Version{from, to}] = whole.Changes
	return whole.Changes, true
}

// ChangeSince returns how one file differs between a version and the latest, if it is known to.
func (p *Past) ChangeSince(version Version, path string) (Change, bool) {
	changes, _ := p.Changes(version, p.Latest())
	if i, found := slices.BinarySearchFunc(changes, Change{Path: path}, byPath); found {
		return changes[i], true
	}
	return Change{}, false
}

func byPath(a, b Change) int { return strings.Compare(a.Path, b.Path) }

// joined makes one step of several that follow each other.
func joined(steps []step) step {
	whole, files := step{Version: steps[len(steps)-1].Version}, map[string]Change{}
	for _, s := range steps {
		whole.Gap = whole.Gap || s.Gap
		for _, change := range s.Changes {
			if first, found := files[change.Path]; found {
				change.Before, change.Size = first.Before, first.Size
			}
			files[change.Path] = change
		}
	}
	if !whole.Gap {
		maps.DeleteFunc(files, func(_ string, c Change) bool { return c.Before == c.After })
		whole.Changes = slices.SortedFunc(maps.Values(files), byPath)
	}
	return whole
}

// with adds a version, and leaves out those that no run saw.
func (p *Past) with(next step, seen map[Version]bool) *Past {
	all := append(slices.Clip(p.steps), next)
	var kept []step
	from := 0
	for i, s := range all {
		if i < len(all)-recentVersions && (!seen[s.Version] || p.places[s.Version] != i) {
			continue
		}
		if from < i {
			s = joined(all[from : i+1])
		}
		kept, from = append(kept, s), i+1
	}
	oldest := len(kept) - 1
	for room := maxChanges; oldest > 0 && len(kept[oldest].Changes) <= room; oldest-- {
		room -= len(kept[oldest].Changes)
	}
	kept[oldest] = step{Version: kept[oldest].Version, Gap: true}
	return pastOf(kept[oldest:])
}
