// Package rust finds the tests of cargo-nextest.
package rust

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// Language is Rust.
type Language struct{ *outline.Language }

// Rust is the language.
var Rust = Language{&outline.Language{ID: "rust", Endings: []string{".rs"},
	Signs: []string{" panicked at ", "running 1 test"}, Parse: parse, Find: find}}

// find takes the longest stretch of a test's path that the file declares. Before it come
// the modules that lead to the file, and after it the rows that rstest and test-case add.
func find(_ *locate.Sources, file *source.File, _, name string) (best []outline.Match) {
	o, parts := outline.Of(file, parse), strings.Split(name, "::")
	parts = parts[max(0, len(parts)-maxDepth):]
	for end := len(parts); end > 0 && len(best) == 0; end-- {
		for start := 0; start < end && len(best) == 0; start++ {
			best = o.Tests(strings.Join(parts[start:end], "::"))
			// What comes before must not be a module of this file, or the test was in that one.
			if start > 0 &&
				slices.ContainsFunc(o.Named(parts[start-1]), func(d *outline.Declaration) bool {
					return d.Group && !d.Open
				}) {
				best = nil
			}
		}
		for i := 0; end < len(parts) && i < len(best); i++ {
			row, _ := locate.LeadingNumber(strings.TrimPrefix(parts[end], "case_"))
			best[i].NoRow = best[i].Rows > 0 && row > best[i].Rows
		}
	}
	return best
}

// maxDepth bounds the modules of a name that are looked at.
const maxDepth = 16

// Frames leaves out those of the standard library.
func (l Language) Frames(message string) []locate.Frame {
	return slices.DeleteFunc(l.Language.Frames(message), func(frame locate.Frame) bool {
		return strings.Contains(frame.Path, "/rustc/") || strings.Contains(frame.Path, "/rustlib/")
	})
}

// Gist is the panic's own text. A test that was killed has none.
func (l Language) Gist(c *result.Case, message string) string {
	_, rest, panicked := strings.Cut(message, " panicked at ")
	if !panicked && strings.HasPrefix(message, "running 1 test") {
		return cmp.Or(c.More().FailureType, locate.Unfinished)
	} else if !panicked {
		return l.Language.Gist(c, message)
	}
	if place, text, _ := strings.Cut(rest, "\n"); strings.HasSuffix(place, ":") {
		rest = text
	}
	rest, _, _ = strings.Cut(rest, "\nnote: ")
	rest, _, _ = strings.Cut(rest, "\nstack backtrace:")
	return rest
}

// Cargo is the program that reruns Rust's tests.
const Cargo rerun.Program = "cargo"

// Rerun uses the profile whose folder the report is in, as only its settings can ask for one.
func (Language) Rerun(request rerun.Request) []rerun.Command {
	var filters []string
	escape := strings.NewReplacer(`\`, `\\`, ")", `\)`, ",", `\,`).Replace
	for _, test := range request.Tests {
		filters = append(filters, "(binary_id(="+escape(test.Suite)+") & test(="+escape(test.Name)+"))")
	}
	filter := "--filterset=" + strings.Join(filters, " | ")
	if seen := request.Seen; seen != nil {
		at := slices.Index(seen.Argv, "nextest")
		if !seen.Starts("cargo", "cargo-nextest") || at < 0 || slices.Index(seen.Argv, "run") != at+1 {
			return nil
		}
		return seen.Replacing(at+2, []string{filter}, "-E", "--filterset", "--filter-expr", "--partition")
	}
	folder := cmp.Or(rerun.Above(request.Sources, request.Report, "Cargo.toml"),
		rerun.Above(request.Sources, request.Tests[0].Target.File, "Cargo.toml"))
	if folder == "" {
		return nil
	}
	args := []string{"nextest", "run", "--workspace", "--no-fail-fast", filter}
	if profile := filepath.Dir(request.Report); filepath.Base(filepath.Dir(profile)) == "nextest" {
		args = append(args, "--profile="+filepath.Base(profile))
	}
	return []rerun.Command{{Dir: folder, Program: Cargo, Args: args}}
}
