// Package resolve decides which test each result of a run is of. That is done
// once, when the run is imported, from the source as it is then.
package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// Sources is a project's source at one moment.
type Sources struct {
	Root    string // the project's folder
	Project *locate.Project
	Finder  *lang.Finder
}

// Path is the file of a key, or empty.
func (s Sources) Path(key result.TestKey) string {
	if path := filepath.FromSlash(key.File); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Root, key.File)
}

func (s Sources) keyFile(path string) string {
	if disk.Within(s.Root, path) {
		path = strings.TrimPrefix(path[len(s.Root):], string(filepath.Separator))
	}
	return filepath.ToSlash(path)
}

// Files finds the files that a run names. folder is that of its report.
func (s Sources) Files(folder string, run *result.Run) *locate.Resolver {
	return s.Finder.Resolver(s.Project, folder, "", run)
}

// Results are a run's, by test.
type Results struct {
	result.TestList
	Outcomes []result.Outcome
	// Attempts are the indexes of the cases that a later one of their test replaces, or that did not run.
	// The others are the tests, in order.
	Attempts []int32
}

// A Resolver serves the runs of one report. It is not safe for concurrent use.
type Resolver struct {
	Sources
	files  *locate.Resolver
	series string
	plans  Plans
}

// Plans remember what a list of names comes to, as most runs have the same list.
// They hold for as long as the source does not change.
type Plans map[uint64]*plan

// maxPlans bounds what runs that never repeat their names can cost.
const maxPlans = 4

// New returns a Resolver. series names the report's series, to which tests with no known file belong.
func New(sources Sources, files *locate.Resolver, series string, plans Plans) *Resolver {
	return &Resolver{Sources: sources, files: files, series: sources.keyFile(series), plans: plans}
}

// Rootdir is the folder that the report's names start from.
func (r *Resolver) Rootdir() string { return r.files.Rootdir() }

// WithClasses gives ambiguous results the classes that are known from elsewhere, by the index of each case.
func (r Results) WithClasses(run *result.Run, classes map[int]string) Results {
	if len(classes) == 0 {
		return r
	}
	keys, index := slices.Clone(r.Keys), 0
	for test, c := range run.Tests(r.Attempts) {
		for &run.Cases[index] != c {
			index++
		}
		if class, known := classes[index]; known && keys[test].Ambiguous() {
			keys[test].Scope, keys[test].Repeat = class, 0
		}
	}
	r.TestList = result.NewTestList(keys)
	return r
}

// plan is what a run's names alone say about its tests.
type plan struct {
	result.TestList
	attempts []int32
	// firstAttempts gives the earlier cases of each test that has some, by its index.
	firstAttempts map[int][]int32
	shared        []sharedName
	uniqueTests   map[string][]int // by file; made when first needed
}

// Run resolves a run. names is the digest of its names, and cache is nil unless pytest's cache is as the run left it.
func (r *Resolver) Run(run *result.Run, names uint64, cache *Cache) Results {
	p := r.plan(run, names)
	results := Results{TestList: p.TestList, Attempts: p.attempts, Outcomes: make([]result.Outcome, 0, len(p.Keys))}
	for _, c := range run.Tests(p.attempts) {
		results.Outcomes = append(results.Outcomes, result.OutcomeOf(c))
	}
	for test, earlier := range p.firstAttempts {
		// Plugins give some attempts a false status. Records that all pass are repeats, as under --dist each.
		if results.Outcomes[test].Failing() ||
			slices.ContainsFunc(earlier, func(i int32) bool { return !run.Cases[i].Status.Passing() }) {
			results.Outcomes[test] |= result.Retried
		}
	}
	if run.Naming == result.Foreign {
		return r.withoutLeftOut(run, results)
	}
	if run.Naming == result.PytestPath {
		cache = cache.ifAgreeing(results)
		r.separate(run, p, cache, &results)
		cache.correctScopes(&results)
		cache.addHiddenFailures(results)
	}
	return results
}

// withoutLeftOut drops the tests that a filter passed over, so that their failures are carried.
func (r *Resolver) withoutLeftOut(run *result.Run, all Results) Results {
	r.files.BeginRun(run)
	var ran Results
	for i := range run.Cases {
		if r.files.IsLeftOut(&run.Cases[i]) {
			ran.Attempts = append(ran.Attempts, int32(i))
		}
	}
	if len(ran.Attempts) == 0 {
		return all
	}
	var keys []result.TestKey
	for i, key := range all.Keys {
		if _, leftOut := slices.BinarySearch(ran.Attempts, int32(i)); !leftOut {
			keys, ran.Outcomes = append(keys, key), append(ran.Outcomes, all.Outcomes[i])
		}
	}
	ran.TestList = result.NewTestList(keys)
	return ran
}

// NeedsMessages reports whether a run's messages could tell apart tests that share a name.
func (r *Resolver) NeedsMessages(run *result.Run, names uint64) bool {
	return slices.ContainsFunc(r.plan(run, names).shared, func(name sharedName) bool {
		return slices.ContainsFunc(name.records, func(rec record) bool { return run.Cases[rec.index].Status.Failing() })
	})
}

func (r *Resolver) plan(run *result.Run, names uint64) *plan {
	if p := r.plans[names]; p != nil {
		return p
	}
	keys := r.Keys(run)
	p := &plan{}
	if run.Naming == result.PytestPath {
		keys = r.findClasses(p, keys)
	}
	p.TestList = result.NewTestList(numbered(keys))
	if len(r.plans) >= maxPlans {
		clear(r.plans)
	}
	r.plans[names] = p
	return p
}

// Keys gives each case the key that the report's own words lead to.
func (r *Resolver) Keys(run *result.Run) []result.TestKey {
	keys := make([]result.TestKey, len(run.Cases))
	var path, keyFile string
	r.files.BeginRun(run)
	for i := range run.Cases {
		c := &run.Cases[i]
		file, scope := r.files.Certain(c, run.Naming)
		if file != path {
			path, keyFile = file, r.keyFile(file)
		}
		if keys[i] = (result.TestKey{File: keyFile, Scope: scope, Name: c.Name}); file == "" {
			keys[i].Scope, keys[i].Series = c.Suite, r.series
		}
		if c.Extra != nil && c.Extra.Class != "" {
			keys[i].Scope = strings.TrimPrefix(keys[i].Scope+"::"+c.Extra.Class, "::")
		}
	}
	return keys
}

// numbered gives a Repeat to the keys that agree in everything else.
func numbered(keys []result.TestKey) []result.TestKey {
	counts := make(map[uint64]int32, len(keys))
	for i := range keys {
		if !keys[i].Ambiguous() {
			hash := keys[i].Hash()
			keys[i].Repeat, counts[hash] = counts[hash], counts[hash]+1
		}
	}
	return keys
}
