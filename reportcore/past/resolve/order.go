package resolve

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/plain"
)

// minUniqueTests functions and classes come in the source's order by chance in one shuffle of 40,320.
const minUniqueTests = 8

// uniqueTests lists the positions in a run of a file's tests that have a name of their own.
// It is empty unless enough of them show that the file ran in the order of its source.
func (r *Resolver) uniqueTests(p *plan, of sharedName) []int {
	if known, found := p.uniqueTests[of.key.File]; found {
		return known
	}
	if p.uniqueTests == nil {
		p.uniqueTests = map[string][]int{}
	}
	p.uniqueTests[of.key.File] = nil
	shared := map[string]bool{}
	for _, name := range p.shared {
		if name.file == of.file {
			shared[name.key.Name] = true
		}
	}
	var positions, lines []int
	lastLine := 0
	for position, key := range p.Keys {
		if key.File != of.key.File {
			continue
		}
		definition, found := of.outline.InClass(of.file, result.Function(key.Name), key.Scope)
		if !found {
			continue
		}
		if definition.Order < lastLine {
			return nil
		}
		lastLine = definition.Order
		if !shared[key.Name] {
			positions, lines = append(positions, position), append(lines, lastLine)
		}
	}
	if len(slices.Compact(lines)) < minUniqueTests {
		return nil
	}
	p.uniqueTests[of.key.File] = positions
	return positions
}

// byOrder gives failures their classes where the cache and the run's order agree: the failures
// fall on just the listed classes, and other tests ran between them, as --failed-first can swap neighbours.
func (s *sorting) byOrder(name sharedName, listed []string, uniqueTests func() []int) {
	if len(name.records) != len(name.classes) || len(s.failing()) < 2 {
		return
	}
	isListed := plain.SetOf(listed)
	var failures []int // among the name's records
	for i, rec := range name.records {
		if s.fails(rec) != isListed[name.classes[i]] {
			return
		}
		if s.fails(rec) {
			failures = append(failures, i)
		}
	}
	uniqueBefore := func(failure int) int {
		count, _ := slices.BinarySearch(uniqueTests(), name.records[failures[failure]].test)
		return count
	}
	for n, i := range failures {
		apartFromPrevious := n == 0 || uniqueBefore(n-1) < uniqueBefore(n)
		apartFromNext := n == len(failures)-1 || uniqueBefore(n) < uniqueBefore(n+1)
		if apartFromPrevious && apartFromNext && slices.Contains(s.open, name.records[i]) &&
			slices.Contains(s.free, name.classes[i]) {
			s.pair(name.records[i:i+1], name.classes[i:i+1])
		}
	}
}
