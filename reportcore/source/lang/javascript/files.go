package javascript

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// files finds the files of one report's tests.
type files struct {
	*locate.Resolver
	run    *result.Run
	byName map[*result.Case]home // made when a case of the run first has no path
}

// home is the files that declare a test, and the one that it is certain to be from, if any.
type home struct {
	candidates []string
	certain    string
}

// Suites uses the path that a report gives, or else looks for its names in the package's test files.
func (Language) Suites(resolver *locate.Resolver) locate.Suites { return &files{Resolver: resolver} }

// Begin starts on a run.
func (f *files) Begin(run *result.Run) {
	if run != f.run {
		f.run, f.byName = run, nil
	}
}

// Certain finds a case's file.
func (f *files) Certain(c *result.Case, _ result.Naming) (file, scope string) {
	return f.homeOf(c).certain, scopeOf(c)
}

func (f *files) homeOf(c *result.Case) home {
	spelt := c.More().File
	switch {
	case spelt != "":
	case isPath(c.Suite) && c.Suite != c.Name:
		spelt = c.Suite
	case isPath(c.Name) && isSuite(c.Name):
		spelt = c.Name
	}
	if spelt != "" && !isPath(spelt) {
		return home{}
	}
	// A base name could be of any file, unless that bears it out.
	switch paths, hasFolder := f.Path(spelt, ""), strings.ContainsAny(spelt, `/\`); {
	case len(paths) == 1 && (hasFolder || isSuite(c.Name) || len(f.declarations(paths[0], c)) > 0):
		return home{paths, paths[0]}
	case hasFolder:
		return home{candidates: paths}
	}
	if f.byName == nil {
		f.searchByName()
	}
	return f.byName[c]
}

func (f *files) searchByName() {
	f.byName = map[*result.Case]home{}
	folder := f.Above("package.json")
	if folder == "" && len(f.Project.Index("package.json")) > 0 {
		folder = f.Home()
	}
	if folder == "" || f.run == nil {
		return
	}
	catalogue := JavaScript.CatalogueOf(f.Resolver, folder)
	for cases := range f.run.Sections() {
		// Jest writes a section for each file, so the one file that has all of its names settles
		// those that other files have too.
		var lists [][]string
		counts := map[[2]string]int{}
		for i := range cases {
			c := &cases[i]
			var paths []string
			for _, name := range fullNames(scopeOf(c), c.Name) {
				if more := catalogue.Files(name); paths == nil {
					paths = more
				} else if more != nil {
					paths = rerun.Unique(slices.Concat(paths, more))
				}
			}
			f.byName[c] = home{candidates: paths}
			if counts[[2]string{c.Suite, c.Name}]++; len(paths) > 0 {
				lists = append(lists, paths)
			}
		}
		common := onlyCommon(lists)
		for i := range cases {
			c := &cases[i]
			h := f.byName[c]
			switch {
			case len(h.candidates) == 1:
				h.certain = h.candidates[0]
			case common != "" && counts[[2]string{c.Suite, c.Name}] <= len(f.declarations(common, c)):
				h = home{[]string{common}, common}
			}
			f.byName[c] = h
		}
	}
}

// onlyCommon is the one path that is in all of some sorted lists, or else empty.
func onlyCommon(lists [][]string) (common string) {
	if len(lists) == 0 {
		return ""
	}
	for _, path := range slices.MinFunc(lists, func(a, b []string) int { return len(a) - len(b) }) {
		lacks := func(list []string) bool {
			_, has := slices.BinarySearch(list, path)
			return !has
		}
		if slices.ContainsFunc(lists, lacks) {
			continue
		} else if common != "" {
			return ""
		}
		common = path
	}
	return common
}

func (f *files) declarations(path string, c *result.Case) []outline.Match {
	return JavaScript.Matches(f.Sources, f.Sources.File(path), scopeOf(c), c.Name)
}

// LeftOut reports whether a skipped case is a test that a filter passed over. Mocha does not list those.
func (f *files) LeftOut(c *result.Case) bool {
	h := f.homeOf(c)
	if h.certain != "" {
		h.candidates = []string{h.certain}
	}
	return slices.ContainsFunc(h.candidates, func(path string) bool {
		matches := f.declarations(path, c)
		return runnerOf(f.Sources, path, c) != mocha &&
			(len(matches) == 0 || slices.ContainsFunc(matches, func(m outline.Match) bool { return !m.Skips }))
	})
}

// Guess goes by the trace.
func (f *files) Guess(test locate.Test) bool {
	frames := JavaScript.Frames(test.Message)
	if JavaScript.Guess(test, scopeOf(test.Case), frames) {
		return true
	}
	// The test has been renamed since the run, or it is a hook.
	for _, frame := range test.Anchors(frames) {
		if JavaScript.Owns(frame.Origin.Path) &&
			slices.ContainsFunc(outline.Of(frame.Origin, parse).All, func(d *outline.Declaration) bool {
				return d.Name != outline.Any
			}) {
			test.Target.File = frame.Origin.Path
			test.Target.Class, test.Target.Language = scopeOf(test.Case), JavaScript.ID
			return true
		}
	}
	return false
}
