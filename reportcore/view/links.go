package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// Link is a place that a Mark refers to.
type Link struct {
	Site    locate.Site
	Message string
}

func (v *View) links(at locate.Site, test Placed) (links []Link) {
	if test.Real.File != nil {
		links = append(links, Link{test.Real, "defined here"})
	}
	for _, candidate := range test.Candidates[:min(len(test.Candidates), maxLinks)] {
		for _, site := range candidate.Sites {
			links = append(links, Link{site, "candidate: " + Name(Join("::", candidate.Class, test.Name))})
		}
	}
	if test.Target.Clues == nil {
		return links
	}
	for _, site := range v.sitesInOtherFiles(test.Test) {
		links = append(links, Link{site, "candidate in another file"})
	}
	frames := test.Target.Clues.Frames
	for i, anchor := range frames[max(0, len(frames)-maxLinks):] {
		if site, found := v.finder.Follow(anchor); found && site != at {
			message := "called from here"
			if i == min(len(frames), maxLinks)-1 {
				message = "failed here"
			}
			links = append(links, Link{site, message})
		}
	}
	return append(links, v.changeLinks(test.Test)...)
}

// shareLinks gives each mark an equal share when a file has too many.
// A mark's last links are its own; the first are common to its name.
func shareLinks(marks []Mark) {
	total := 0
	for _, mark := range marks {
		total += len(mark.Links)
	}
	for i := 0; i < len(marks) && total > maxFileLinks; i++ {
		marks[i].Links = slices.Clone(marks[i].Links[max(0, len(marks[i].Links)-maxFileLinks/len(marks)):])
	}
}

func (v *View) testLinks(tests []*snapshot.Test) (links []Link) {
	for _, test := range tests[:min(len(tests), maxLinks)] {
		if sites := v.Place(test).Sites; len(sites) > 0 {
			links = append(links, Link{sites[0], Cut(Name(test.Name), maxName)})
		}
	}
	return links
}
