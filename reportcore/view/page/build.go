package page

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// builder holds the state of one call of build. It keeps only a record of each case, as there can be millions.
type builder struct {
	view *view.View
	doc  *document
	*paths
	origins
	grouping

	lines, pieces *table[string]
	times         *table[stamp]
	durations     *table[int64]            // microseconds
	messages      map[string]int32         // by raw text
	rows          map[rowKey]int32         // pieces
	readings      map[*judge.Reading]int32 // pieces
}

// The places where a case can show.
const (
	amongAll    = 1 << inAll
	underReport = 1 << inReport
)

// build makes the document on one node of the tree. With links, it holds the machine's paths.
func build(v *view.View, id string, links bool) (*document, error) {
	v.Exported, v.Dated = true, true
	defer func() { v.Exported, v.Dated = false, false }()
	t := tree.Build(v, tree.Options{})
	var node *tree.Node
	if id != "" {
		if node = t.Find(id); node == nil {
			return nil, errors.New("the tree has no node " + view.Name(id))
		}
	}
	x := builder{
		view: v.Clone(), paths: newPaths(v, links), origins: newOrigins(v),
		lines: newTable[string](2 * len(v.Tests)), pieces: newTable[string](0),
		times: newTable[stamp](0), durations: newTable[int64](0),
		messages: map[string]int32{"": 0}, rows: map[rowKey]int32{}, readings: map[*judge.Reading]int32{},
		doc: &document{
			Exported: "Exported " + view.ZonedDate(v.Now), Counters: wordings(), Partial: node != nil,
			Messages: [][]int32{nil}, Series: []series{{}},
		},
	}
	x.startGroups(t.HasTypes(node))
	x.name(node)
	if err := x.addCases(t, node); err != nil {
		return nil, err
	}
	x.finishOrigins()
	x.finishTimes()
	x.finishDurations()
	x.finishGroups()
	x.addProblems(t, node)
	x.addOutcome(t, node)
	x.addNotice(node)

	doc := x.doc
	doc.lines, doc.Lines = x.lines.values, strings.Join(x.lines.values, "\n")
	doc.Pieces, doc.Groups, doc.Files = x.pieces.values, x.groups.values, x.files
	doc.Outline = doc.outline()
	return doc, nil
}

func (x *builder) name(node *tree.Node) {
	var names, keys []string
	for _, folder := range x.view.Folders {
		names, keys = append(names, view.Name(filepath.Base(folder.Path))), append(keys, folder.Path)
	}
	x.doc.Title = cmp.Or(strings.Join(names, ", "), "Tests")
	if node != nil {
		x.doc.Title, keys = x.shorten(node.Label), append(keys, node.ID)
	}
	// An editor's page keeps its search from run to run, but one export's must not hide the failures of another.
	if !x.links {
		keys = append(keys, x.view.Now.String())
	}
	x.doc.ID = disk.FileName(strings.Join(keys, "\x00"))
}

func (x *builder) addCases(t *tree.Tree, node *tree.Node) error {
	if node == nil {
		for _, report := range x.view.Shown() {
			x.reportOrigin(report)
		}
		x.doc.Cases = make([]record, 0, len(x.view.Tests))
	}
	return x.addWhileWording(func(add func(tree.Case, int32)) { wordCases(t, node, add) })
}

func wordCases(t *tree.Tree, node *tree.Node, add func(c tree.Case, where int32)) {
	t.Cases(node, func(c tree.Case) {
		add(c, amongAll|underReport)
		if node != nil {
			return
		}
		// Its results in other series are for when the page is narrowed to one of those.
		for _, other := range c.Test.Others {
			add(t.CaseOf(other), underReport)
		}
	})
}
