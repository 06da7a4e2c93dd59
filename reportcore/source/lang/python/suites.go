package python

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// suites finds the files of one report's suites.
type suites struct {
	*locate.Resolver
	naming   result.Naming
	roots    []rootdir
	found    map[string]locate.Target
	nameless map[[2]string][]locate.Target // by class and function
	mentions map[string][]*source.File     // by word; made when first needed
}

// Suites infers the report's rootdir from its suites, unless that is known.
func (Language) Suites(files *locate.Resolver) locate.Suites {
	run := files.Run
	r := &suites{Resolver: files, naming: run.Naming, found: map[string]locate.Target{},
		nameless: map[[2]string][]locate.Target{}}
	if r.naming.IsPath() {
		r.naming = result.PytestPath
	}
	if !files.Sure() {
		r.inferRootdir()
	}
	if r.roots == nil {
		r.roots = []rootdir{{dir: files.Rootdir()}}
	}
	return r
}

func (r *suites) inferRootdir() {
	var relative []string
	run := r.Run
	seen, previous, search := map[string]bool{}, "", run.Naming != result.Foreign
	for i := range run.Cases {
		c := &run.Cases[i]
		search = search ||
			c.Status.Failing() && (strings.Contains(c.Message, ".py") || strings.HasSuffix(c.More().File, ".py"))
		if c.Suite != previous && !seen[c.Suite] {
			seen[c.Suite] = true
			if suite := r.suiteOf(c); r.isRelative(suite) && !strings.Contains(c.Suite, ".loader.") &&
				!r.isNameless(suite) && installedPart(suite) == "" {
				relative = append(relative, suite)
			}
		}
		previous = c.Suite
	}
	if len(relative) > 0 {
		r.roots = r.bestFitting(r.inferRootdirs(relative, search), relative)
		r.SetRootdir(r.roots[0].dir, len(r.roots) == 1 && r.roots[0].prefix == 0 &&
			slices.ContainsFunc(relative, func(suite string) bool { return r.under(r.roots[0], suite).File != "" }))
	}
}

// fit counts a suite's tests whose names a file has. Of two rootdirs that have the file, that tells the likelier.
func (r *suites) fit(path, suite string) (score int) {
	file, tried := r.Sources.File(path), 0
	for i := 0; file != nil && i < len(r.Run.Cases) && tried < 50; i++ {
		if c := &r.Run.Cases[i]; c.Suite == suite {
			tried++
			if strings.Contains(file.Text, result.Function(c.Name)) {
				score++
			}
		}
	}
	return score
}

// Certain finds the file and class of a case's suite.
func (r *suites) Certain(c *result.Case, naming result.Naming) (file, scope string) {
	target := r.find(c)
	if target.File == "" && r.Sure() && installedPart(c.Suite) == "" {
		target = expectedTarget(r.Rootdir(), c.Suite, naming)
	}
	// A file that is only a guess must not let one project's pass end another's failure.
	if target.Clues != nil {
		return "", ""
	}
	return target.File, target.Class
}

func (r *suites) find(c *result.Case) locate.Target {
	if r.isNameless(c.Suite) {
		return likeliest(r.defining(c))
	}
	// unittest names a module that it could not import by its last word alone, when it was asked for by name.
	if part, is := PartOf(c); is && part.function == "" && !strings.Contains(part.suite, ".") {
		for _, frame := range Frames(c.Message) {
			if files := r.Path(frame.Path, ""); len(files) == 1 && moduleName(files[0]) == part.suite {
				return locate.Target{File: files[0], Certainty: locate.Named, Language: Name}
			}
		}
	}
	return r.Suite(r.suiteOf(c))
}

func (r *suites) isRelative(suite string) bool {
	path, _, _ := strings.Cut(suite, "::")
	parts, absolute := locate.Segments(path)
	return len(parts) > 0 && !absolute
}

func (r *suites) bestFitting(roots []rootdir, suites []string) (best []rootdir) {
	if len(roots) == 1 {
		return roots
	}
	top := -1
	for _, root := range roots {
		score := 0
		for _, suite := range suites[:min(len(suites), 20)] {
			score += r.fit(r.under(root, suite).File, suite)
		}
		if score > top {
			top, best = score, nil
		}
		if score == top {
			best = append(best, root)
		}
	}
	return best
}

// Suite finds a suite's file, and its class where the name has one. The
// Target's Clues are set, and shared, only when other files fit as well.
func (r *suites) Suite(suite string) locate.Target {
	target, known := r.found[suite]
	if known {
		return target
	}
	var found []locate.Target
	switch installed := installedPart(suite); {
	case installed != "":
		found = r.uninstalled(installed)
	case r.isRelative(suite):
		for _, root := range r.roots {
			if target := r.under(root, suite); target.File != "" {
				found = append(found, target)
			}
		}
		if len(found) == 0 && r.naming != result.Foreign {
			found = r.outside(suite)
		}
	case r.naming == result.PytestPath:
		path, class, _ := strings.Cut(suite, "::")
		for _, file := range r.Path(path, "") {
			found = append(found, locate.Target{File: file, Class: class, Language: Name})
		}
	}
	target = likeliest(found)
	r.found[suite] = target
	return target
}

// expectedTarget is where a pytest suite would be, when it is on another branch or has been deleted.
func expectedTarget(rootdir, suite string, naming result.Naming) (target locate.Target) {
	path, class, _ := strings.Cut(suite, "::")
	if naming == result.PytestDotted {
		parts := strings.Split(suite, ".")
		module := slices.IndexFunc(parts, func(part string) bool {
			return part == "" || unicode.IsUpper(rune(part[0]))
		})
		if module < 0 {
			module = len(parts)
		}
		path, class = strings.Join(parts[:module], "/")+".py", strings.Join(parts[module:], "::")
	}
	if naming == result.Foreign || !filepath.IsLocal(path) || !IsSource(path) || path == ".py" {
		return target
	}
	return locate.Target{File: filepath.Join(rootdir, path), Class: class}
}
