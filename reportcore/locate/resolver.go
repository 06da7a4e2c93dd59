package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/result"
)

// A Resolver turns one report's names for files into paths on this machine.
type Resolver struct {
	project   *Project
	reportDir string
	naming    result.Naming
	chain     []string
	roots     []rootdir
	sure      bool
	suites    map[string]Target
	paths     map[[2]string][]string
}

// NewResolver infers a report's rootdir from its suites. fit scores how well
// a file holds a suite's tests, to choose between rootdirs that are otherwise equal.
func NewResolver(project *Project, reportDir string, run *result.Run, fit func(file, suite string) int) *Resolver {
	r := &Resolver{
		project: project, reportDir: reportDir, naming: run.Naming, chain: project.chain(reportDir),
		suites: map[string]Target{}, paths: map[[2]string][]string{},
	}
	var relative []string
	seen, previous, search := map[string]bool{}, "", run.Naming != result.Foreign
	for i := range run.Cases {
		c := &run.Cases[i]
		search = search || c.Status.Failing() && (strings.Contains(c.Message, ".py") || strings.HasSuffix(c.More().File, ".py"))
		if c.Suite != previous && !seen[c.Suite] {
			seen[c.Suite] = true
			if r.isRelative(c.Suite) {
				relative = append(relative, c.Suite)
			}
		}
		previous = c.Suite
	}
	r.roots = []rootdir{{dir: r.home()}}
	if len(relative) > 0 {
		r.roots = r.bestFitting(r.inferRootdirs(relative, search), relative, fit)
		r.sure = len(r.roots) == 1 && r.roots[0].prefix == 0 &&
			slices.ContainsFunc(relative, func(suite string) bool { return r.under(r.roots[0], suite).File != "" })
	}
	return r
}

// ResolverAt is for pytest's own node ids, whose rootdir is known.
func ResolverAt(project *Project, dir string) *Resolver {
	r := NewResolver(project, dir, &result.Run{Naming: result.PytestPath}, nil)
	r.roots, r.sure = []rootdir{{dir: dir}}, true
	return r
}

func (r *Resolver) isRelative(suite string) bool {
	path, _, _ := strings.Cut(suite, "::")
	parts, absolute := segments(path)
	return len(parts) > 0 && !absolute
}

func (r *Resolver) bestFitting(roots []rootdir, suites []string, fit func(file, suite string) int) (best []rootdir) {
	if len(roots) == 1 {
		return roots
	}
	top := -1
	for _, root := range roots {
		score := 0
		for _, suite := range suites[:min(len(suites), 20)] {
			score += fit(r.under(root, suite).File, suite)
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

// Rootdir is the folder that the report's suites are relative to.
func (r *Resolver) Rootdir() string { return r.roots[0].dir }

// Sure reports whether files of the report were found under Rootdir, and under no other folder as well.
func (r *Resolver) Sure() bool { return r.sure }

// Suite finds a suite's file, and its class where the name has one. The
// Target's Clues are set, and shared, only when other files fit as well.
func (r *Resolver) Suite(suite string) Target {
	target, known := r.suites[suite]
	if known {
		return target
	}
	var files []string
	if r.isRelative(suite) {
		for _, root := range slices.Backward(r.roots) {
			if found := r.under(root, suite); found.File != "" {
				target, files = found, slices.Insert(files, 0, found.File)
			}
		}
	} else if r.naming == result.PytestPath {
		path, class, _ := strings.Cut(suite, "::")
		if files = r.Path(path, ""); len(files) > 0 {
			target = Target{File: files[0], Class: class, Python: true}
		}
	}
	if len(files) > 1 {
		target.Clues = &Clues{Rivals: files[1:]}
	}
	r.suites[suite] = target
	return target
}

// Path finds the workspace files that a path from a report or a traceback may
// mean, the likeliest first. near is the test's own file, if known.
func (r *Resolver) Path(path, near string) []string {
	key := [2]string{path, near}
	files, known := r.paths[key]
	if !known {
		files = r.findPath(path, near)
		r.paths[key] = files
	}
	return files
}

// vendored folders hold other people's code, whose file names are often the project's too.
var vendored = []string{"site-packages", "dist-packages", "node_modules", ".venv", ".tox", ".nox", ".cargo"}

func isVendored(parts []string) bool {
	for i, part := range parts {
		if slices.Contains(vendored, part) || strings.EqualFold(part, "lib") && i > 0 &&
			(i+1 < len(parts) && strings.HasPrefix(parts[i+1], "python3") || strings.HasPrefix(parts[i-1], "Python")) {
			return true
		}
	}
	return false
}

func (r *Resolver) findPath(path, near string) []string {
	parts, absolute := segments(path)
	if len(parts) == 0 || isVendored(parts) {
		return nil
	}
	if local := filepath.Clean(path); filepath.IsAbs(local) && r.project.kind(local) == regular {
		if local = r.inProject(local); local != "" {
			return []string{local}
		}
	}
	for len(parts) > 1 && parts[0] == ".." {
		parts = parts[1:]
	}
	// A relative path starts at the working directory, which the report does not give.
	if shared, _ := sharedSuffix(near, parts); shared == len(parts) {
		return []string{near}
	}
	bases := []string{r.Rootdir()}
	for dir := filepath.Dir(near); near != "" && !absolute && r.project.Holds(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		bases = append(bases, dir)
	}
	bases = append(bases, r.chain...)
	for start := range parts {
		for _, base := range bases {
			if file := filepath.Join(base, filepath.Join(parts[start:]...)); r.project.kind(file) == regular && !r.hasLonger(parts, start) {
				return []string{file}
			}
		}
		if !absolute {
			break
		}
	}
	return r.bySuffix(parts, near)
}

// hasLonger reports whether the base name alone matched, where another file matches more.
func (r *Resolver) hasLonger(parts []string, start int) bool {
	return start > 0 && start == len(parts)-1 && slices.ContainsFunc(r.project.Index(parts[start]), func(file string) bool {
		shared, _ := sharedSuffix(file, parts)
		return shared > 1
	})
}

// inProject spells a local path as the workspace does, or returns "" when it is outside.
func (r *Resolver) inProject(path string) string {
	for _, spelling := range []string{path, disk.Real(path)} {
		if r.project.Holds(spelling) || disk.Within(r.Rootdir(), spelling) {
			return spelling
		}
	}
	return ""
}

// bySuffix finds the files that share the most trailing segments with a path.
// A base name is enough only when the path has no more, or the file is at the top of a project.
func (r *Resolver) bySuffix(parts []string, near string) (files []string) {
	longest := 0
	for _, file := range r.project.Index(parts[len(parts)-1]) {
		shared, above := sharedSuffix(file, parts)
		if shared < min(2, len(parts)) && !r.project.looksLikeRoot(above) || shared < longest {
			continue
		}
		if shared > longest {
			longest, files = shared, nil
		}
		files = append(files, file)
	}
	from := r.reportDir
	if near != "" {
		from = filepath.Dir(near)
	}
	slices.Sort(files)
	slices.SortStableFunc(files, func(a, b string) int { return distance(from, a) - distance(from, b) })
	// Copies in a build folder or another project are further away; only equals are rivals.
	if cut := slices.IndexFunc(files, func(file string) bool { return distance(from, file) > distance(from, files[0])+1 }); cut > 0 {
		files = files[:cut]
	}
	return files
}
