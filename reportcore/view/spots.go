package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// Placed is a test and where it is now.
type Placed struct {
	*snapshot.Test
	locate.Placement
}

// spot is the tests that show on one line: usually the cases of one def.
type spot struct {
	site  locate.Site
	tests []Placed
}

// spots places tests, and groups them by line, from the top of the file.
func (v *View) spots(tests []*snapshot.Test) (spots []spot) {
	byLine := map[[2]int]int{}
	for _, test := range tests {
		placed := Placed{test, v.Place(test)}
		// Only a failure is worth showing where its test is not.
		if !test.Status.Failing() && !placed.Defined() {
			continue
		}
		for _, site := range placed.Sites {
			key := [2]int{site.Line, site.Start}
			i, known := byLine[key]
			if !known {
				i = len(spots)
				byLine[key] = i
				spots = append(spots, spot{site: site})
			}
			spots[i].tests = append(spots[i].tests, placed)
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return a.site.Line - b.site.Line })
	return spots
}

// Destinations are the lines that may define a test, the likeliest first.
func (v *View) Destinations(test Placed) []locate.Site {
	sites := slices.Clone(test.Sites)
	if test.Real.File != nil && len(test.Candidates) == 0 {
		sites = []locate.Site{test.Real}
	}
	for _, candidate := range test.Candidates[:min(len(test.Candidates), maxCandidates)] {
		for _, site := range candidate.Sites {
			if !slices.Contains(sites, site) {
				sites = append(sites, site)
			}
		}
	}
	return append(sites, v.sitesInOtherFiles(test.Test)...)
}

// sitesInOtherFiles places a test in the other files that fit its report.
func (v *View) sitesInOtherFiles(test *snapshot.Test) (sites []locate.Site) {
	if test.Target.Clues == nil {
		return nil
	}
	for _, path := range test.Target.Clues.Rivals {
		other := test.Target
		other.File, other.Clues = path, nil
		sites = append(sites, v.finder.Place(other, test.Name).Sites...)
	}
	return sites
}

// OnLine lists the tests whose def is on a line, the failing ones first.
func (v *View) OnLine(path string, line int) []Placed { return v.onLine(v.TestsIn(path), path, line) }

func (v *View) onLine(tests []*snapshot.Test, path string, line int) []Placed {
	return v.testsAt(tests, path, line, func(site locate.Site) bool { return site.Line == line })
}

// Around lists the tests under the cursor: on its line, or with it in their body.
func (v *View) Around(path string, line int) []Placed { return v.around(v.TestsIn(path), path, line) }

func (v *View) around(tests []*snapshot.Test, path string, line int) []Placed {
	if found := v.onLine(tests, path, line); len(found) > 0 {
		return found
	}
	return v.testsAt(tests, path, line, func(site locate.Site) bool { return site.Covers(path, line) && !site.Group })
}

// PickAround is Around for a caller that has the file's tests, and needs no places.
func (v *View) PickAround(tests []*snapshot.Test, path string, line int) (found []*snapshot.Test) {
	for _, placed := range v.around(tests, path, line) {
		found = append(found, placed.Test)
	}
	return found
}

func (v *View) testsAt(tests []*snapshot.Test, path string, line int, matches func(locate.Site) bool) (found []Placed) {
	file := v.finder.File(path)
	if file == nil {
		return nil
	}
	// Placing every test of a huge file would be felt, so passing ones are picked by name.
	mayBeHere := lang.OfFile(path).MayBeAt(v.finder.Sources, file, line)
	for _, test := range tests {
		if test.Target.Clues == nil && !mayBeHere(test.Name) {
			continue
		}
		placed := Placed{test, v.Place(test)}
		if slices.ContainsFunc(placed.Sites, matches) && (test.Status.Failing() || placed.Defined()) {
			found = append(found, placed)
		}
	}
	if len(found) == 0 {
		for _, test := range v.files().unplaced[path] {
			if line == 0 {
				found = append(found, Placed{test, v.Place(test)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Placed) int { return urgency(b.Test) - urgency(a.Test) })
	return found
}

func urgency(test *snapshot.Test) int {
	switch {
	case test.Status.Failing() && test.Presence == snapshot.InRun:
		return 3
	case test.Status.Failing():
		return 2
	case test.Verdict != "":
		return 1
	}
	return 0
}
