package witness

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// FindingKind is what experiments showed to be the reason for a failure.
type FindingKind string

// The kinds. They are a public interface.
const (
	Edit       FindingKind = "edit"
	Order      FindingKind = "order"
	Random     FindingKind = "random"
	NotTheCode FindingKind = "not-the-code"
	Unknown    FindingKind = "unknown"
)

// Finding is what experiments showed of one test. It holds for the code and the packages that they ran on.
type Finding struct {
	Kind    FindingKind `json:"finding"`
	Changes []Change    `json:"changes"`
	// Tests are node ids, in the order in which they ran. That of a file stands for importing it.
	Tests []string `json:"tests"`
	// Needs is set when the test fails without the Tests, and not after them.
	Needs          bool            `json:"needs"`
	PackageChanges []PackageChange `json:"packageChanges"`
	Runs           int             `json:"runs"`
	Failures       int             `json:"failures"`

	Code     code.Version   `json:"code,string,omitzero"`
	Packages Packages       `json:"packages,string,omitzero"`
	At       result.Instant `json:"at,omitzero"`
	// Plugins are those of pytest's that were loaded, and can reorder tests or part them.
	Plugins []string `json:"plugins,omitempty"`
}

// Change is a hunk that breaks a test.
type Change struct {
	File string `json:"file"` // within the project
	Line int    `json:"line"` // from 1; 0 for a file that was deleted
	Diff string `json:"diff,omitzero"`
}

const findingPrefix = "finding-"

// findingName tells apart a test's findings in different series. The note is that of its result, and may be nil.
func findingName(test *result.TestKey, note *Note) string {
	series := ""
	if note != nil {
		series = note.Interpreter + " " + note.Options.Key
	}
	return fmt.Sprintf("%s%016x-%016x", findingPrefix, test.Hash(), xxhash.Sum64String(series))
}

// HasFindings spares a load the search for each test's.
func (n *Notes) HasFindings() bool { return n != nil && len(n.findings) > 0 }

// FindingOf is the last finding of a test, or nil. It may no longer hold.
func (n *Notes) FindingOf(test *result.TestKey, note *Note) *Finding {
	return n.findings[findingName(test, note)]
}

// KeepFinding replaces a test's finding, or with nil erases it. Those of other code make room.
func (n *Notes) KeepFinding(test *result.TestKey, note *Note, finding *Finding) (err error) {
	if n == nil {
		return nil
	}
	n.Refresh()
	own := findingName(test, note)
	if finding == nil && n.findings[own] == nil {
		return nil
	}
	for name, other := range n.findings {
		if name == own || finding != nil && other.Code != finding.Code {
			_ = os.Remove(n.path(name))
		}
	}
	if finding != nil {
		kept := *finding
		kept.Changes = slices.Clone(kept.Changes)
		for i := range kept.Changes {
			kept.Changes[i].Diff = "" // Source text is kept in one place, where the user can turn that off.
		}
		err = n.save(own, kept)
	}
	return errors.Join(err, n.save(latest, own))
}

// readFindings reports whether any has come, changed or gone.
func (n *Notes) readFindings(entries []os.DirEntry) (changed bool) {
	before := n.findings
	n.findings = map[string]*Finding{}
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if finding := new(Finding); isJSON && strings.HasPrefix(name, findingPrefix) && n.load(name, finding) {
			n.findings[name] = finding
		}
	}
	return !maps.EqualFunc(before, n.findings, func(a, b *Finding) bool { return a.At == b.At })
}
