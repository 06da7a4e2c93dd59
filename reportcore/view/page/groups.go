package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// ungrouped labels the cases with no type, where others have one.
const ungrouped = "Other"

// bareAssertion is an error that unrelated tests have in common.
var bareAssertion = regexp.MustCompile(
	`^(AssertionError:? ?)?(assert (False|None|0|not True)|False is not true|True is not false)?$`)

// grouping is the builder's part that sorts cases into groups.
type grouping struct {
	groups     *table[group]
	typed      bool
	classified bool // some failure has a type
	sameName   map[[2]int32]int32
	atLine     map[*snapshot.Test]group
	// Most cases are of the same file as the one before.
	lastFile  fileKey
	lastGroup int32
	// These become groups once their sizes are known.
	failureTypes, causes []member
}

type fileKey struct {
	path, label string
	parent      int32
}

type member struct {
	group
	index int // of the case
}

func (x *builder) startGroups(typed bool) {
	x.grouping = grouping{
		groups: newTable[group](0), typed: typed,
		sameName: make(map[[2]int32]int32, len(x.view.Tests)), atLine: map[*snapshot.Test]group{},
	}
	for _, cause := range x.view.Causes() {
		site, found := x.view.CauseSite(cause)
		if !found {
			continue
		}
		label := x.view.Snippet(cause.Tests[0])
		if slices.ContainsFunc(cause.Tests, func(test *snapshot.Test) bool { return x.view.Snippet(test) != label }) {
			label = "different errors at one line"
		}
		g := group{
			Kind: byCause, Label: x.lines.add(x.shorten(label)),
			Source: x.lines.add(x.shortPath(x.view.Location(site))), File: x.link(site.File.Path),
			Line: int32(site.Line + 1),
		}
		for _, test := range cause.Tests {
			for _, seen := range append([]*snapshot.Test{test}, test.Others...) {
				x.atLine[seen] = g
			}
		}
	}
}

// addToGroups takes the case that is about to be added.
func (x *builder) addToGroups(c *tree.Case, r *record) {
	if x.typed {
		r[fieldType] = x.groups.add(group{Kind: byType, Label: x.lines.add(cmp.Or(c.Type, ungrouped))})
	}
	r[fieldSuite] = x.fileGroup(c, r[fieldType])
	key := [2]int32{r[fieldSuite], r[fieldName]}
	r[fieldSameName] = x.sameName[key]
	x.sameName[key]++
	if !r.is(failing) {
		return
	}
	index, name := len(x.doc.Cases), cmp.Or(c.FailureType, view.ExceptionName(c.Snippet))
	x.classified = x.classified || name != ""
	x.failureTypes = append(x.failureTypes,
		member{group{Kind: byFailureType, Label: x.lines.add(cmp.Or(name, ungrouped))}, index})
	// A cause is the line that a failure shares with others or, failing that, its error.
	if g, shared := x.atLine[c.Test]; shared {
		x.causes = append(x.causes, member{g, index})
	} else if c.Message != "" && !bareAssertion.MatchString(c.Snippet) {
		x.causes = append(x.causes,
			member{group{Kind: byCause, Label: x.lines.add(c.Snippet), whole: wholeError(c)}, index})
	}
}

func (x *builder) finishGroups() {
	if x.classified {
		x.addBySize(x.failureTypes, fieldFailureType, 1)
	}
	x.addBySize(x.causes, fieldCause, 2)
	for _, m := range x.causes {
		if r := &x.doc.Cases[m.index]; r[fieldCause] != 0 {
			r[fieldFlags] |= 1 << shared
		}
	}
}

// fileGroup is a case's report when that is under a root, else its source file or suite.
func (x *builder) fileGroup(c *tree.Case, parent int32) int32 {
	path := c.ReportPath
	if x.rootOf[path] == nil && c.Test.Target.Language != "" && c.Test.Target.File != "" {
		path = c.Test.Target.File
	} else if x.rootOf[path] == nil && len(c.Test.Others) > 0 {
		path = c.Test.InEachSeries()[0].Report.Path // A suite stays together, whichever series its results are from.
	}
	if file := (fileKey{path, c.FileLabel, parent}); file != x.lastFile {
		g := group{Kind: byFile, Label: x.lines.add(x.shortPath(c.FileLabel)), Parent: parent, File: x.link(path)}
		g.Source = x.lines.add(x.files[g.File].Label)
		x.lastFile, x.lastGroup = file, x.groups.add(g)
	}
	return x.lastGroup
}

func wholeError(c *tree.Case) string {
	if !strings.HasSuffix(c.Snippet, "…") {
		return ""
	}
	return view.Gist(c.Test.Case, c.Test.Target.Language)
}

// addBySize puts each case in its group, if that has at least so many. The largest comes
// first, but a shared line is a surer cause than a shared text, and comes before any.
func (x *builder) addBySize(members []member, field, least int) {
	sizes := map[group]int{}
	var order []group
	for _, m := range members {
		if x.doc.Cases[m.index].is(inAll) {
			sizes[m.group]++
			if sizes[m.group] == least {
				order = append(order, m.group)
			}
		}
	}
	slices.SortStableFunc(order,
		func(a, b group) int { return cmp.Or(int(min(b.Line, 1)-min(a.Line, 1)), sizes[b]-sizes[a]) })
	for _, g := range order {
		x.groups.add(g)
	}
	for _, m := range members {
		if sizes[m.group] >= least || least == 1 {
			x.doc.Cases[m.index][field] = x.groups.add(m.group)
		}
	}
}
