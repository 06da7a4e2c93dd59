package search

import (
	"math"
	"slices"
)

// suspect is a hunk or a test, by its place in a list, and how likely it is beside the others.
type suspect struct {
	index  int
	weight float64
}

// ranked weighs suspects of which only the order is known.
func ranked(indexes []int) []suspect {
	suspects := make([]suspect, len(indexes))
	for rank, index := range indexes {
		suspects[rank] = suspect{index, math.Pow(float64(rank+1), -1.5)}
	}
	return suspects
}

// minimiser reports whether a set of suspects, in any order, is enough to give the result that is sought.
type minimiser func(indexes []int) bool

// minimise finds a smallest set that is enough, given that all of the suspects are. It never tries the empty set.
func (enough minimiser) minimise(suspects []suspect) []int {
	// Mostly one is enough, and then a half that is cleared convicts the other without a run.
	one := suspects
	for len(one) > 1 {
		likely, rest := halve(one)
		if one = rest; enough(indexesOf(likely)) {
			one = likely
		}
	}
	if enough(indexesOf(one)) {
		return indexesOf(one)
	}
	return enough.prune(enough.split(nil, suspects))
}

// split is delta debugging: it narrows suspects that are enough together with the given ones.
func (enough minimiser) split(given []int, suspects []suspect) []int {
	if len(suspects) <= 1 {
		return indexesOf(suspects)
	}
	likely, rest := halve(suspects)
	for _, half := range [][]suspect{likely, rest} {
		if enough(slices.Concat(given, indexesOf(half))) {
			return enough.split(given, half)
		}
	}
	needed := enough.split(slices.Concat(given, indexesOf(likely)), rest)
	return slices.Concat(enough.split(slices.Concat(given, needed), likely), needed)
}

// prune drops what was only needed by another of the set, as each half of a renaming needs the other.
func (enough minimiser) prune(set []int) []int {
	const fewEnoughForPairs = 6
	var smaller [][]int
	for _, index := range set {
		smaller = append(smaller, []int{index})
	}
	for i, index := range set {
		smaller = append(smaller, without(set, index))
		for j := 0; j < i && len(set) <= fewEnoughForPairs; j++ {
			smaller = append(smaller, without(set, index, set[j]))
		}
	}
	for _, subset := range smaller {
		if len(subset) > 0 && len(subset) < len(set) && enough(subset) {
			return enough.prune(subset)
		}
	}
	return set
}

// halve cuts two or more suspects where the parts are nearest to equally likely.
func halve(suspects []suspect) (likely, rest []suspect) {
	total := 0.0
	for _, s := range suspects {
		total += s.weight
	}
	cut, sum := 1, suspects[0].weight
	for ; cut < len(suspects)-1 && sum+suspects[cut].weight/2 < total/2; cut++ {
		sum += suspects[cut].weight
	}
	return suspects[:cut], suspects[cut:]
}

func indexesOf(suspects []suspect) []int {
	indexes := make([]int, len(suspects))
	for i, s := range suspects {
		indexes[i] = s.index
	}
	return indexes
}

func without(set []int, dropped ...int) []int {
	return slices.DeleteFunc(slices.Clone(set), func(index int) bool { return slices.Contains(dropped, index) })
}

func upTo(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
