package watch

import (
	"maps"
	"slices"
	"time"
)

// maxRounds ends the pursuit of folders that never hold still.
const maxRounds = 32

// The caller does not wait while more than manyFolders are listed, and its own work goes first.
const (
	manyFolders = 64
	lookDelay   = 200 * time.Millisecond
)

// plan decides which folders are watched, and how.
type plan struct {
	owner    *Watcher
	notifier *notifier // nil when the system gave none
	limits   limits

	asked   []string // the last argument of Set
	folders []string // those and the folders between them, most wanted first
	tops    []string // those with no wanted ancestor
	routes  routes

	places  map[string]place  // of each of folders
	watches map[string]*watch // by real path
	polled  []string          // real paths
	awaited []string          // missing folders whose appearance no event would tell
	turn    int               // the next of polled to look at
}

// watch is one real folder, followed by the system or by polling.
type watch struct {
	reach   reach
	mounted bool    // a junction or a volume, whose changes its parent's tree does not tell
	entries int     // counted only where each takes a descriptor
	listing listing // what polling last saw; nil until it has looked
}

// reach is how the system follows a folder.
type reach int

const (
	unnotified reach = iota
	entriesOnly
	wholeTree
	inTree // by the watch of a folder above it
)

// isOpen reports whether the folder takes one of the system's watches.
func (r reach) isOpen() bool { return r == entriesOnly || r == wholeTree }

// want changes the wanted folders.
func (p *plan) want(asked []string) {
	// Nothing watches above the topmost folders, so a rename there is caught here.
	moved := map[string]bool{}
	for _, top := range p.tops {
		if was := p.places[top]; !was.same(locate(top)) {
			moved[was.at], moved[top] = !stillThere(was), true
		}
	}
	if len(moved) == 0 && slices.Equal(asked, p.asked) {
		return
	}
	before := p.routes.wanted
	p.arrange(asked)
	late := p.settle(moved)
	var looks []func() []string
	for _, folder := range asked {
		if !before[folder] {
			delete(late, folder)
			looks = append(looks, p.recentEntries(folder))
		}
	}
	look := func() {
		for _, recent := range looks {
			p.owner.report(recent()...)
		}
	}
	if len(looks) > manyFolders {
		time.AfterFunc(lookDelay, look)
	} else {
		look()
	}
	p.announce(late)
}

func stillThere(was place) bool { return was.same(locate(was.at)) }

// renew looks again for the folders at and below the stale paths.
func (p *plan) renew(stale map[string]bool) { p.announce(p.settle(stale)) }

// announce reports folders that were not watched for a moment, or are gone.
func (p *plan) announce(folders map[string]bool) {
	for folder := range folders {
		if p.routes.wanted[folder] {
			p.owner.report(append(p.recentEntries(folder)(), folder)...)
		}
	}
}

// arrange lists the folders to follow. Each comes after the ancestors that
// would see it renamed.
func (p *plan) arrange(asked []string) {
	p.asked, p.folders, p.tops = asked, nil, nil
	p.routes.wanted, p.routes.lineage = map[string]bool{}, map[string]bool{}
	for _, folder := range asked {
		p.routes.wanted[folder] = true
	}
	listed := map[string]bool{}
	for _, folder := range asked {
		chain := slices.Collect(upwards(folder))
		top := 0
		for i, at := range chain {
			p.routes.lineage[at] = true
			if p.routes.wanted[at] {
				top = i
			}
		}
		if !listed[chain[top]] {
			p.tops = append(p.tops, chain[top])
		}
		for _, at := range slices.Backward(chain[:top+1]) {
			if !listed[at] {
				listed[at] = true
				p.folders = append(p.folders, at)
			}
		}
	}
	maps.DeleteFunc(p.places, func(folder string, _ place) bool { return !listed[folder] })
}

// settle gives every folder a watch. It returns the folders that got a new
// one of their own, or lost theirs.
func (p *plan) settle(stale map[string]bool) (touched map[string]bool) {
	touched = map[string]bool{}
	for folder, was := range p.places {
		// A folder made again can get its old inode number, so none is trusted.
		if below(stale, was.at) {
			p.drop(was.real)
		}
		if below(stale, folder) {
			touched[folder] = was.at == folder
			delete(p.places, folder)
		}
	}
	for round, again := 1, true; again; round++ {
		again = false
		before, after := locator{}, locator{}
		for _, folder := range p.folders {
			if _, known := p.places[folder]; !known {
				p.places[folder] = before.locate(folder)
				touched[folder] = touched[folder] || p.places[folder].at == folder
			}
		}
		started := p.distribute()
		// What happened between locating a folder and watching it made no event.
		for _, folder := range p.folders {
			was := p.places[folder]
			_, located := touched[folder]
			if !started[was.real] && !located {
				continue
			}
			touched[folder] = touched[folder] || was.at == folder
			if round < maxRounds && !was.same(after.locate(folder)) {
				if !stillThere(was) {
					p.drop(was.real)
				}
				delete(p.places, folder)
				again = true
			}
		}
	}
	maps.DeleteFunc(touched, func(_ string, changed bool) bool { return !changed })
	return touched
}
