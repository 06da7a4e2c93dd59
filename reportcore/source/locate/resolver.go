package locate

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// Suites is how one language reads the names in one report.
type Suites interface {
	// Certain gives a case's file and scope, or no file when there is doubt. It must not look at how the test ended.
	Certain(c *result.Case, naming result.Naming) (file, scope string)
	// Guess fills in the target of a test whose key has no file, if the test is of this language.
	Guess(test Test) bool
}

// WholeRun is what the Suites of some languages can do besides.
type WholeRun interface {
	// Begin comes before any question about a run's cases, for a language that looks at them together.
	Begin(run *result.Run)
	// LeftOut reports whether a skipped case is a test that was not chosen to run.
	LeftOut(c *result.Case) bool
}

// A Resolver turns one report's names for files into paths on this machine.
type Resolver struct {
	Project   *Project
	Sources   *Sources
	Run       *result.Run
	ReportDir string
	Chain     []string // the folders that its paths may start from, nearest first
	Suites    []Suites // of each language that the report may have tests of
	rootdir   string
	sure      bool
	paths     map[[2]string][]string
}

// NewResolver returns a Resolver that knows no language yet.
func NewResolver(project *Project, sources *Sources, reportDir string, run *result.Run) *Resolver {
	return &Resolver{Project: project, Sources: sources, Run: run, ReportDir: reportDir,
		Chain: project.chain(reportDir), paths: map[[2]string][]string{}}
}

// Home is the project that the report is in.
func (r *Resolver) Home() string {
	if i := slices.IndexFunc(r.Chain, r.Project.LooksLikeRoot); i >= 0 {
		return r.Chain[i]
	}
	return r.ReportDir
}

// Above is the nearest folder at or above the report that has a file or folder of some name, or empty.
func (r *Resolver) Above(name string) string {
	for _, dir := range r.Chain {
		if disk.Within(dir, r.ReportDir) && r.Project.kind(filepath.Join(dir, name)) != absent {
			return dir
		}
	}
	return ""
}

// Manifested asks the files of some name, such as go.mod, for a path: first those above the report, and then the
// others of the workspace. Of those the nearest counts, and with two as near the answer is empty.
func (r *Resolver) Manifested(name string, ask func(manifest *source.File) string) (found string) {
	answer := func(path string) string {
		if !r.Project.IsFile(path) || r.Sources.File(path) == nil {
			return ""
		}
		return ask(r.Sources.File(path))
	}
	for _, dir := range r.Chain {
		if found = answer(filepath.Join(dir, name)); found != "" {
			return found
		}
	}
	nearest := math.MaxInt
	for _, path := range r.Project.Index(name) {
		switch next, distance := answer(path), Distance(r.ReportDir, path); {
		case next == "" || distance > nearest || next == found:
		case distance == nearest:
			found = ""
		default:
			found, nearest = next, distance
		}
	}
	return found
}

// BeginRun readies the languages for a run.
func (r *Resolver) BeginRun(run *result.Run) {
	for _, suites := range r.Suites {
		if whole, is := suites.(WholeRun); is {
			whole.Begin(run)
		}
	}
}

// IsLeftOut reports whether a case is a test that was not chosen to run, which its runner writes as skipped.
func (r *Resolver) IsLeftOut(c *result.Case) bool {
	return c.Status == result.Skipped && slices.ContainsFunc(r.Suites, func(suites Suites) bool {
		whole, is := suites.(WholeRun)
		return is && whole.LeftOut(c)
	})
}

// Rootdir is the folder that the report's suites are relative to.
func (r *Resolver) Rootdir() string {
	if r.rootdir == "" {
		r.rootdir = r.Home()
	}
	return r.rootdir
}

// Sure reports whether files of the report were found under Rootdir, and under no other folder as well.
func (r *Resolver) Sure() bool { return r.sure }

// SetRootdir is for the language that works it out.
func (r *Resolver) SetRootdir(dir string, sure bool) { r.rootdir, r.sure = dir, sure }

// Certain gives the file and scope that go into a case's key. The file is empty when there is doubt.
func (r *Resolver) Certain(c *result.Case, naming result.Naming) (file, scope string) {
	for _, suites := range r.Suites {
		if file, scope = suites.Certain(c, naming); file != "" {
			break
		}
	}
	return file, scope
}

// Likeliest gives a file to a passing test whose key has none, where its name alone suggests one.
func (r *Resolver) Likeliest(c *result.Case, target Target) Target {
	target.Clues = &Clues{}
	test := Test{Case: &result.Case{Suite: c.Suite, Name: c.Name}, Target: &target, Files: r}
	if len(r.Suites) > 0 {
		r.Suites[0].Guess(test)
	}
	if len(target.Clues.Rivals) == 0 {
		target.Clues = nil
	}
	return target
}

// Path finds the workspace files that a path from a report or a traceback may
// mean, the likeliest first. near is the test's own file, if known.
func (r *Resolver) Path(path, near string) []string {
	key := [2]string{path, near}
	return plain.Memo(r.paths, key, func() []string { return r.findPath(path, near) })
}

func isVendored(parts []string) bool {
	for i, part := range parts {
		if checkout.Installed.Covers(part) || part == ".cargo" || strings.EqualFold(part, "lib") && i > 0 &&
			(i+1 < len(parts) && strings.HasPrefix(parts[i+1], "python3") || strings.HasPrefix(parts[i-1], "Python")) {
			return true
		}
	}
	return false
}

func (r *Resolver) findPath(path, near string) []string {
	parts, absolute := Segments(path)
	if len(parts) == 0 || isVendored(parts) {
		return nil
	}
	if local := filepath.Clean(path); filepath.IsAbs(local) && r.Project.kind(local) == regular {
		if local = r.inProject(local); local != "" {
			return []string{local}
		}
	}
	for len(parts) > 1 && parts[0] == ".." {
		parts = parts[1:]
	}
	// A relative path starts at the working directory, which the report does not give.
	if shared, _ := SharedSuffix(near, parts); shared == len(parts) {
		return []string{near}
	}
	bases := []string{r.Rootdir()}
	for dir := filepath.Dir(near); near != "" && !absolute && r.Project.Holds(dir) &&
		dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		bases = append(bases, dir)
	}
	bases = append(bases, r.Chain...)
	for start := range parts {
		for _, base := range bases {
			file := filepath.Join(base, filepath.Join(parts[start:]...))
			if r.Project.kind(file) == regular && !r.hasLonger(parts, start) {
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
	return start > 0 && start == len(parts)-1 &&
		slices.ContainsFunc(r.Project.Index(parts[start]), func(file string) bool {
			shared, _ := SharedSuffix(file, parts)
			return shared > 1
		})
}

// inProject spells a local path as the workspace does, or returns "" when it is outside.
func (r *Resolver) inProject(path string) string {
	for _, spelling := range []string{path, disk.Real(path)} {
		if r.Project.Holds(spelling) || disk.Within(r.Rootdir(), spelling) {
			return spelling
		}
	}
	return ""
}

// bySuffix finds the files that share the most trailing segments with a path.
// A base name is enough only when the path has no more, or the file is at the top of a project.
func (r *Resolver) bySuffix(parts []string, near string) (files []string) {
	longest := 0
	for _, file := range r.Project.Index(parts[len(parts)-1]) {
		shared, above := SharedSuffix(file, parts)
		if shared < min(2, len(parts)) && !r.Project.LooksLikeRoot(above) || shared < longest {
			continue
		}
		if shared > longest {
			longest, files = shared, nil
		}
		files = append(files, file)
	}
	from := r.ReportDir
	if near != "" {
		from = filepath.Dir(near)
	}
	slices.Sort(files)
	slices.SortStableFunc(files, func(a, b string) int { return Distance(from, a) - Distance(from, b) })
	// Copies in a build folder or another project are further away; only equals are rivals.
	cut := slices.IndexFunc(files, func(file string) bool { return Distance(from, file) > Distance(from, files[0])+1 })
	if cut > 0 {
		files = files[:cut]
	}
	return files
}
