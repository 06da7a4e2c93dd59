package resolve

import (
	"context"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/parallel"
	"pytest-report-lsp/reportcore/system/plain"
)

// sharedName is a name that several classes of one file have, in a report that gives no classes.
type sharedName struct {
	file    *source.File
	outline locate.Classes
	key     result.TestKey // with AnyScope
	classes []string       // in the order of collection
	records []record
}

// record is one result of a sharedName.
type record struct {
	index int // among the run's cases
	test  int // among its tests
}

// findClasses completes keys from the source. The records of a name with one definition are
// attempts, of which the last is kept. Those of a name with several are noted in the plan.
func (r *Resolver) findClasses(p *plan, keys []result.TestKey) []result.TestKey {
	total := make(map[uint64]int32, len(keys))
	for i, key := range keys {
		// Other reports count the "a_box" of pytest-describe's "a_box::it_opens" among the classes.
		if end := strings.LastIndex(result.Function(key.Name), "::"); end >= 0 &&
			r.Finder.ClassesOf(r.Finder.File(r.Path(key))) != nil {
			keys[i].Name = key.Name[end+2:]
		}
		total[keys[i].Hash()]++
	}
	r.ParseFiles(keys)
	var file *source.File
	var outline locate.Classes
	var fileKey string
	shared, earlier := map[uint64]int{}, map[uint64][]int32{}
	tests := keys[:0]
	for index, key := range keys {
		if key.File != fileKey {
			fileKey, file = key.File, r.Finder.File(r.Path(key))
			outline = r.Finder.ClassesOf(file)
		}
		hash := key.Hash()
		var classes []string
		if outline != nil && key.Name != result.CollectionError {
			classes = outline.Classes(file, result.Function(key.Name), int(total[hash]))
		}
		switch {
		case len(classes) > 1:
			key.Scope = result.AnyScope
			if _, known := shared[hash]; !known {
				shared[hash] = len(p.shared)
				p.shared = append(p.shared, sharedName{file: file, outline: outline, key: key, classes: classes})
			}
			name := &p.shared[shared[hash]]
			name.records = append(name.records, record{index, len(tests)})
		case len(classes) == 1 && len(earlier[hash])+1 < int(total[hash]):
			earlier[hash], p.attempts = append(earlier[hash], int32(index)), append(p.attempts, int32(index))
			continue
		case len(classes) == 1:
			key.Scope = classes[0]
			if len(earlier[hash]) > 0 {
				if p.firstAttempts == nil {
					p.firstAttempts = map[int][]int32{}
				}
				p.firstAttempts[len(tests)] = earlier[hash]
			}
		}
		tests = append(tests, key)
	}
	// The plan is for a run in which they all pass.
	for _, name := range p.shared {
		for i, rec := range name.records {
			if len(name.records) == len(name.classes) {
				tests[rec.test].Scope = name.classes[i]
			} else {
				tests[rec.test].Repeat = -1 - int32(i)
			}
		}
	}
	return tests
}

// ParseFiles reads and parses the files of many tests at once.
func (s Sources) ParseFiles(keys []result.TestKey) {
	const worthSharing = 16
	var paths []string
	for i, key := range keys {
		if (i == 0 || key.File != keys[i-1].File) && lang.IsSource(key.File) {
			paths = append(paths, s.Path(key))
		}
	}
	if len(paths) < worthSharing {
		return
	}
	// A fault here comes again when the outline is used.
	_ = parallel.Each(context.Background(), parallel.Cores, len(paths), func(_ *struct{}, i int) {
		if file := s.Finder.File(paths[i]); file != nil {
			lang.Parse(file)
		}
	})
}

// separate gives classes to the records of shared names, as far as evidence goes.
func (r *Resolver) separate(run *result.Run, p *plan, cache *Cache, results *Results) {
	var keys []result.TestKey
	for _, name := range p.shared {
		listed, entered := cache.classesOf(name.key)
		if len(listed) == 0 && !slices.ContainsFunc(name.records,
			func(rec record) bool { return run.Cases[rec.index].Status != result.Passed }) {
			continue
		}
		if keys == nil {
			keys = slices.Clone(p.Keys)
		}
		s := sorting{
			run: run, keys: keys, outcomes: results.Outcomes, open: slices.Clone(name.records), free: slices.Clone(name.classes),
		}
		for _, class := range listed {
			// The cache keeps the ids of tests that are gone, but also knows those from a library's base class.
			if !slices.Contains(s.free, class) && name.outline.IsOpaque(name.file, class) {
				s.free = append(s.free, class)
			}
		}
		allRan := len(s.open) == len(s.free)
		s.byMessage(r.namer(run, name, s.among(listed)))
		s.byOrder(name, listed, func() []int { return r.uniqueTests(p, name) })
		if !s.pair(s.failing(), s.among(listed)) {
			// The cache also lists those that failed earlier and did not run now.
			s.pairSome(s.failing(), s.among(entered))
		}
		if passes := slices.DeleteFunc(slices.Clone(s.open), s.fails); allRan && cache != nil {
			s.pair(passes, slices.DeleteFunc(slices.Clone(s.free), func(class string) bool {
				return slices.Contains(listed, class)
			}))
		}
		if allRan {
			s.pair(s.open, s.free)
		}
		s.leaveOpen(name.key)
	}
	if keys != nil {
		results.TestList = result.NewTestList(keys)
	}
}

// sorting is the state of giving classes to the records of one name.
type sorting struct {
	run      *result.Run
	keys     []result.TestKey
	outcomes []result.Outcome
	open     []record // that have no class yet
	free     []string // classes that have no record yet
}

func (s *sorting) fails(rec record) bool { return s.outcomes[rec.test].Failing() }

func (s *sorting) failing() []record {
	return slices.DeleteFunc(slices.Clone(s.open), func(rec record) bool { return !s.fails(rec) })
}

// among lists the free classes that are in a list, in the order of collection.
func (s *sorting) among(classes []string) []string {
	return slices.DeleteFunc(slices.Clone(s.free), func(class string) bool { return !slices.Contains(classes, class) })
}

func (s *sorting) byMessage(named func(message string) (class string, found bool)) {
	for _, rec := range s.failing() {
		if class, found := named(s.run.Cases[rec.index].Message); found && slices.Contains(s.free, class) {
			s.pair([]record{rec}, []string{class})
		}
	}
}

// pair gives records classes in order, if there is one for each and they ended alike,
// so that a mistake changes no history.
func (s *sorting) pair(records []record, classes []string) (paired bool) {
	return len(records) == len(classes) && s.pairSome(records, classes)
}

// pairSome is pair for classes that are known to be among the records, of which there may be more.
func (s *sorting) pairSome(records []record, classes []string) (paired bool) {
	if len(records) < len(classes) || len(classes) == 0 {
		return false
	}
	first, doubt := records[0], result.Outcome(0)
	for _, rec := range records {
		if s.outcomes[rec.test].Letter() != s.outcomes[first.test].Letter() {
			return false
		}
		if s.outcomes[rec.test] != s.outcomes[first.test] ||
			s.run.Cases[rec.index].Message != s.run.Cases[first.index].Message {
			doubt = result.Unsure
		}
	}
	taken, placed := plain.SetOf(classes), plain.SetOf(records[:len(classes)])
	for i, rec := range records[:len(classes)] {
		s.keys[rec.test].Scope, s.keys[rec.test].Repeat = classes[i], 0
		s.outcomes[rec.test] |= doubt
	}
	s.open = slices.DeleteFunc(s.open, func(rec record) bool { return placed[rec] })
	s.free = slices.DeleteFunc(s.free, func(class string) bool { return taken[class] })
	return true
}

// leaveOpen numbers failures from 0 up and the others from -1 down,
// as a pass that could be of another test ends no failure.
func (s *sorting) leaveOpen(key result.TestKey) {
	var failures, others int32
	for _, rec := range s.open {
		if s.fails(rec) {
			key.Repeat, failures = failures, failures+1
		} else {
			others++
			key.Repeat = -others
		}
		s.keys[rec.test] = key
	}
}
