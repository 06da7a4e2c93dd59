package page

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// addProblems lists whatever may be missing from the page.
func (x *builder) addProblems(t *tree.Tree, node *tree.Node) {
	add := func(problem string) {
		x.doc.Problems = append(x.doc.Problems, x.ownPath(problem))
	}
	for _, problem := range x.view.Problems {
		add(problem)
	}
	for _, report := range x.view.Shown() {
		if _, shown := x.originAt[report.Path]; shown {
			for _, archive := range report.Unreadable {
				add("Unreadable archive: " + archive)
			}
		}
	}
	for _, root := range x.view.Roots {
		if _, shown := x.originAt[root.Path]; shown || node == nil && x.view.Selected == "" {
			for _, problem := range root.Problems() {
				add(problem)
			}
		}
	}
	var addUnread func(lines []*tree.Node)
	addUnread = func(lines []*tree.Node) {
		for _, line := range lines {
			if line.Category != "" {
				addUnread(t.Nodes(line, 1))
			} else if line.Status == tree.Unexplored || line.Status == tree.Missing {
				add(line.Label + ": " + line.Description)
			}
		}
	}
	if node == nil {
		addUnread(t.Nodes(nil, 1))
	} else if node.Category != "" {
		addUnread([]*tree.Node{node})
	}
}

// worstFirst is the order in which outcomes are tried.
var worstFirst = []snapshot.Outcome{snapshot.Failed, snapshot.Unfinished, snapshot.Partial, snapshot.Passed}

// addOutcome takes the outcome of what the page is about: a line of the tree, or the workspace and its explored roots.
func (x *builder) addOutcome(t *tree.Tree, node *tree.Node) {
	v, doc := x.view, x.doc
	for _, note := range v.RunNotes() {
		doc.RunNotes = append(doc.RunNotes, x.shorten(note))
	}
	if node != nil {
		doc.Outcome, doc.Interrupted = node.Outcome(), node.Interrupted
		if doc.Outcome == snapshot.Partial {
			doc.Caveats = strings.Join(v.Caveats(), view.Dot)
		}
		return
	}
	var outcomes []snapshot.Outcome
	for _, root := range v.Roots {
		if _, shown := x.originAt[root.Path]; shown && root.Explored != nil {
			outcomes = append(outcomes, root.Explored.Summary.Outcome)
		}
	}
	if len(outcomes) == 0 || v.State() != view.NoReport {
		outcomes = append(outcomes, v.Summary.Outcome)
	}
	doc.Outcome = slices.MinFunc(outcomes, func(a, b snapshot.Outcome) int {
		return slices.Index(worstFirst, a) - slices.Index(worstFirst, b)
	})
	doc.Caveats = strings.Join(v.Caveats(), view.Dot)
	doc.Interrupted = doc.Interrupted || v.Summary.Interrupted || t.Interrupted()
}

// addNotice says that a run is unfinished, or else why there are no failures to show.
func (x *builder) addNotice(node *tree.Node) {
	say := func(state view.State, title, text string) { x.doc.Notice = &notice{string(state), title, text} }
	if x.view.IsRunning() {
		x.doc.Interrupted = true
		say(view.Results, "A run is going on",
			"Some tests have not run yet, so there may be failures that are not shown.")
		return
	}
	if x.doc.Interrupted {
		say(view.Results, "The run was interrupted",
			"Some tests did not run, so there may be failures that are not shown.")
		return
	}
	var counts result.Counts
	for i := range x.doc.Cases {
		if r := &x.doc.Cases[i]; r.is(inAll) && (r.is(failing) || r.is(carried)) {
			return
		} else if r.is(inAll) && r.is(total) {
			counts.Add(statusNamed(x.pieces.values[r[fieldStatus]]), int(r[fieldReruns]))
		}
	}
	tally := view.Tally(counts, 0) + "."
	switch state := x.view.State(); {
	case x.doc.Outcome == snapshot.Failed:
		say("failed", "The run failed, though no test did", tally)
	case counts.Total > 0 && counts.Passing() == 0:
		say(view.Empty, "Every test was skipped", tally)
	case counts.Total > 0 && len(x.doc.Problems) > 0:
		say(view.Results, "No failures in what was read", tally)
	case counts.Total > 0 && x.doc.Outcome != snapshot.Passed:
		say(view.Results, "No failures, but not every test has a current pass", tally)
	case counts.Skipped > 0:
		say(view.AllPassed, "No failures", tally)
	case counts.Total > 0:
		say(view.AllPassed, "All tests passed", tally)
	case node != nil && (node.Status == tree.Unreadable || node.Status == tree.Missing):
		say(view.Unreadable, "Nothing could be read", x.ownPath(node.Description))
	case node != nil:
		say(view.Empty, "No results", node.Description)
	case state == view.Loading:
		say(state, "Reading test reports", "This page is written again when they have been read.")
	case state == view.Unreadable:
		say(state, "No report could be read", "Run the tests again, or correct the path in the settings.")
	case state == view.NoReport && len(x.doc.Problems) == 0:
		title, advice, _ := strings.Cut(x.view.HowToReport(), ". ")
		say(state, title, advice)
	default:
		say(view.Empty, "No tests", "No test has a result to show.")
	}
}
