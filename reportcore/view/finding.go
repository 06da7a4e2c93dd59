package view

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/snapshot"
)

// Diagnosis is what the diagnose command ends with. Its JSON form is a public interface.
type Diagnosis struct {
	Test            string `json:"test"`
	witness.Finding `json:",inline"`
	Notes           []string `json:"notes"`   // what else was shown, or ruled out
	Command         string   `json:"command"` // it reproduces the finding

	Root     string `json:"-"` // of the project
	CutShort bool   `json:"-"`
}

// CanDiagnose reports whether a result is of the one runner that experiments can be made with.
func CanDiagnose(test *snapshot.Test) bool {
	return test.Report.Pytest && test.Target.File != "" && !test.Gone
}

// Experiment says what a diagnosis is trying.
func Experiment(number, applied, hunks, before int) string {
	code, company := "today's code", "alone"
	if applied < hunks {
		code = fmt.Sprintf("the code of its last pass with %d of %s", applied, Count(hunks, "change"))
	}
	if before > 0 {
		company = "after other tests"
	}
	return fmt.Sprintf("Run %d: %s, on %s", number, company, code)
}

// PublicFinding is a finding for JSON, with paths from the workspace folder. It is nil for none.
func (v *View) PublicFinding(root string, finding *witness.Finding) *witness.Finding {
	if finding == nil {
		return nil
	}
	public := *finding
	public.Code, public.Packages, public.At, public.Plugins = 0, 0, 0, nil
	public.Changes = slices.Clone(finding.Changes)
	for i, change := range public.Changes {
		public.Changes[i].File = v.Relative(filepath.Join(root, change.File))
	}
	return &public
}

// findingBadge is a finding in a few words, such as "fails after test_login".
func findingBadge(finding *witness.Finding) string {
	short := func(name string) string {
		if _, test, isTest := strings.Cut(name, "::"); isTest {
			return withoutIcons(Cut(Name(test), 60))
		}
		return withoutIcons(Cut(Name(path.Base(filepath.ToSlash(name))), 60))
	}
	switch finding.Kind {
	case witness.Edit:
		return "broken by " + changesOf(finding, short)
	case witness.Order:
		if finding.Needs {
			return "needs " + testsOf(finding, short)
		}
		return "fails after " + testsOf(finding, short)
	case witness.Random:
		return fmt.Sprintf("fails at random, %d of %d", finding.Failures, finding.Runs)
	default:
		return "not the code"
	}
}

// FindingSentence says what was shown, with each name quoted by code. The finding's paths are as they are to be shown.
func FindingSentence(finding *witness.Finding, code func(string) string) string {
	packages := packageWords(finding.PackageChanges)
	if packages != "" {
		packages = " These packages have changed: " + code(packages) + "."
	}
	switch finding.Kind {
	case witness.Edit:
		const passes = "It passes on the code of its last pass, and is broken by "
		if len(finding.Changes) > 1 {
			return passes + "these changes together: " + changesOf(finding, code) + "."
		}
		return passes + "the change at " + changesOf(finding, code) + "."
	case witness.Order:
		if finding.Needs {
			return "It fails alone, and passes after " + testsOf(finding, code) + "."
		}
		return "It passes alone, and fails after " + testsOf(finding, code) + "."
	case witness.Random:
		where := "alone"
		if len(finding.Tests) > 0 {
			where = "after " + testsOf(finding, code)
		}
		return fmt.Sprintf("It failed %d of %d runs %s, on the same code.", finding.Failures, finding.Runs, where)
	case witness.NotTheCode:
		return "It now fails on the code of its last pass too." + packages
	default:
		return "No cause was proved." + packages
	}
}

func changesOf(finding *witness.Finding, code func(string) string) string {
	return ListFirst(finding.Changes, 3, func(c witness.Change) string {
		return code(Change{File: c.File, Line: c.Line}.String())
	})
}

func testsOf(finding *witness.Finding, code func(string) string) string {
	return ListFirst(finding.Tests, 3, func(id string) string {
		if !strings.Contains(id, "::") {
			return "the import of " + code(id)
		}
		return code(id)
	})
}
