package watch

import (
	"os"
	"slices"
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
	for _, folder := range p.route() {
		w := p.watches[folder]
		if w == nil {
			w = &watch{}
			p.watches[folder], started[folder] = w, true
			if p.limits.descriptors > 0 {
				entries, _ := os.ReadDir(folder)
				w.entries = len(entries)
			}
		}
		notified := watches > 0 && w.entries <= descriptors && (w.notified || p.notify(folder))
		if notified != w.notified {
			started[folder] = true // Changes can slip through the handover.
			if !notified {
				_ = p.notifier.Remove(folder)
			}
			w.notified, w.listing = notified, nil
		}
		if notified {
			watches, descriptors = watches-1, descriptors-w.entries
			continue
		}
		p.polled = append(p.polled, folder)
		if w.listing == nil && p.limits.pollEvery > 0 {
			w.listing = list(folder)
		}
	}
	p.awaited = nil
	for _, place := range p.places {
		if place.next != "" && (place.dangling || place.at == "" || !p.watches[place.real].notified) {
			p.awaited = append(p.awaited, place.next)
		}
	}
	return started
}

// notify has the system follow a folder, if it will.
func (p *plan) notify(folder string) bool {
	if p.notifier == nil || p.limits.blindIn(folder) {
		return false
	}
	if err := p.notifier.Add(folder); err != nil {
		_ = p.notifier.Remove(folder) // kqueue can fail halfway through the entries.
		return false
	}
	return true
}

func (p *plan) drop(folder string) {
	if w := p.watches[folder]; w != nil && w.notified {
		_ = p.notifier.Remove(folder) // The system drops the watch of a deleted folder itself.
	}
	delete(p.watches, folder)
}
