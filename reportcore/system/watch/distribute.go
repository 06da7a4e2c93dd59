package watch

import (
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/system/disk"
)

// route tells the event handler of the places, and drops the watches that none
// uses. It returns the real paths to follow, most wanted first.
func (p *plan) route() (order []string) {
	p.routes.spellings = map[string][]string{}
	for _, folder := range p.folders {
		place := p.places[folder]
		spellings, known := p.routes.spellings[place.real]
		if place.at == "" || slices.Contains(spellings, place.at) {
			continue
		}
		if !known {
			order = append(order, place.real)
		}
		p.routes.spellings[place.real] = append(spellings, place.at)
	}
	p.owner.setRoutes(p.routes)
	for folder := range p.watches {
		if p.routes.spellings[folder] == nil {
			p.drop(folder)
		}
	}
	return order
}

// distribute shares the system's watches among the places, first come first
// served, and has the rest polled. It returns the real paths newly followed.
func (p *plan) distribute() (started map[string]bool) {
	started, p.polled = map[string]bool{}, nil
	watches, descriptors := p.limits.watches, p.limits.descriptors
	treed := map[string]bool{}
	for _, folder := range p.route() {
		w := p.watches[folder]
		if w == nil {
			w = p.limits.newWatch(folder)
			p.watches[folder], started[folder] = w, true
		}
		how := unnotified
		if treed[filepath.Dir(folder)] && !w.mounted {
			how = inTree
		} else if watches > 0 && w.entries <= descriptors {
			how = p.ownReach(folder)
		}
		if was := w.reach; how != was && p.notify(folder, w, how) != was {
			started[folder], w.listing = true, nil // Changes can slip through the handover.
		}
		if w.reach.isOpen() {
			watches, descriptors = watches-1, descriptors-w.entries
		}
		if w.reach == wholeTree || w.reach == inTree {
			treed[folder] = true
		}
		if w.reach != unnotified {
			continue
		}
		p.polled = append(p.polled, folder)
		if w.listing == nil && p.limits.pollEvery > 0 {
			w.listing = list(folder)
		}
	}
	p.awaited = nil
	for _, place := range p.places {
		if place.next != "" && (place.dangling || place.at == "" || p.watches[place.real].reach == unnotified) {
			p.awaited = append(p.awaited, place.next)
		}
	}
	return started
}

func (l limits) newWatch(folder string) *watch {
	w := &watch{}
	if l.descriptors > 0 {
		entries, _ := disk.ReadDir(folder)
		w.entries = len(entries)
	}
	if l.trees {
		info, err := os.Lstat(folder)
		w.mounted = err == nil && !info.IsDir()
	}
	return w
}

// ownReach leaves out the tree of a folder that only stands in for a missing one, as it could be a whole disk.
func (p *plan) ownReach(folder string) reach {
	isWanted := func(spelling string) bool { return p.routes.wanted[spelling] }
	if p.limits.trees && slices.ContainsFunc(p.routes.spellings[folder], isWanted) {
		return wholeTree
	}
	return entriesOnly
}

// notify changes how the system follows a folder, as far as it will, and returns the outcome.
func (p *plan) notify(folder string, w *watch, how reach) reach {
	if w.reach.isOpen() {
		_ = p.notifier.Remove(folder) // The system drops the watch of a deleted folder itself.
	}
	if how.isOpen() && (p.notifier == nil || p.limits.blindIn(folder)) {
		how = unnotified
	} else if how.isOpen() && follow(p.notifier, folder, how) != nil {
		_ = p.notifier.Remove(folder) // kqueue can fail halfway through the entries.
		how = unnotified
	}
	w.reach = how
	return how
}

func (p *plan) drop(folder string) {
	if w := p.watches[folder]; w != nil {
		p.notify(folder, w, unnotified)
	}
	delete(p.watches, folder)
}
