package python

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// installedPart is what follows site-packages in a path or a dotted name, or empty.
func installedPart(name string) string {
	for _, folder := range []string{"site-packages", "dist-packages"} {
		_, rest, found := strings.Cut(name, folder)
		if found && rest != "" && strings.ContainsRune(`./\`, rune(rest[0])) {
			return rest[1:]
		}
	}
	return ""
}

// ownSource finds the project's file of which an installed one is a copy: it is imported by the same name.
func ownSource(files *locate.Resolver, installed string) (own string) {
	parts, _ := locate.Segments(installed)
	if len(parts) < 2 {
		return ""
	}
	for _, file := range files.Project.Index(parts[len(parts)-1]) {
		shared, above := locate.SharedSuffix(file, parts)
		if shared < len(parts) || installedPart(file) != "" || !isImportRoot(files.Project, above) {
			continue
		}
		if own != "" {
			return ""
		}
		own = file
	}
	return own
}

func isImportRoot(project *locate.Project, folder string) bool {
	return project.LooksLikeRoot(folder) ||
		slices.Contains([]string{"src", "lib", "python"}, filepath.Base(folder)) &&
			project.LooksLikeRoot(filepath.Dir(folder))
}

// uninstalled finds the suite of an installed copy in the project's own source.
func (r *suites) uninstalled(suite string) (found []locate.Target) {
	for _, root := range r.rootdirsOf(suite) {
		target := r.under(root, suite)
		if root.prefix == 0 && target.File != "" && installedPart(target.File) == "" &&
			isImportRoot(r.Project, root.dir) {
			found = append(found, target)
		}
	}
	return found
}

// outside finds a suite that is not under the rootdir. pytest names it from the folder that was on its command line.
func (r *suites) outside(suite string) (found []locate.Target) {
	f := In(r.Sources)
	if f.configIn(r.Rootdir()).path == "" {
		return nil // With no configuration, pytest picks a rootdir that holds every test.
	}
	for _, root := range r.rootdirsOf(suite) {
		target := r.under(root, suite)
		// A file that pytest's configuration covers is not outside, or is another project's.
		if root.prefix == 0 && target.File != "" && r.fit(target.File, suite) > 0 &&
			f.configAbove(target.File).path == "" {
			found = append(found, target)
		}
	}
	return found
}

// isNameless reports whether pytest left a test's file out of its id, as for one outside the
// rootdir that was on its command line.
func (r *suites) isNameless(suite string) bool {
	return r.naming != result.Foreign &&
		(suite == "" || r.naming == result.PytestDotted && suite[0] == '.' && installedPart(suite) == "")
}

// defining lists the test files outside the rootdir that have a nameless test.
func (r *suites) defining(c *result.Case) []locate.Target {
	f, function := In(r.Sources), functionOf(c.Name)
	class := strings.ReplaceAll(strings.Trim(c.Suite, "."), ".", "::")
	found, known := r.nameless[[2]string{class, function}]
	if known {
		return found
	}
	for _, file := range r.mentioning(function) {
		if slices.ContainsFunc(f.Definitions(file, function, 1), func(d locate.Definition) bool {
			return d.Class == class || r.naming != result.PytestDotted
		}) {
			found = append(found, locate.Target{File: file.Path, Class: class, Language: Name})
		}
	}
	r.nameless[[2]string{class, function}] = found
	return found
}

// mentioning lists the project's test files whose text has a name.
func (r *suites) mentioning(name string) []*source.File {
	if r.mentions != nil {
		return r.mentions[name]
	}
	r.mentions = map[string][]*source.File{}
	endsName := func(c rune) bool {
		return c < utf8.RuneSelf && c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}
	for _, path := range r.Project.Below(r.Home()) {
		base := filepath.Base(path)
		if !result.IsPytestFile(base) ||
			r.Sources.File(path) == nil {
			continue
		}
		file := r.Sources.File(path)
		for word := range strings.FieldsFuncSeq(file.Text, endsName) {
			if have := r.mentions[word]; have == nil || have[len(have)-1] != file {
				r.mentions[word] = append(have, file)
			}
		}
	}
	return r.mentions[name]
}

// likeliest is the first of some targets, with the others as its rivals.
func likeliest(targets []locate.Target) (target locate.Target) {
	for i, other := range targets {
		switch {
		case i == 0:
			target = other
		case other.File != target.File:
			target.Clues = &locate.Clues{Rivals: append(target.Known().Rivals, other.File)}
		}
	}
	return target
}
