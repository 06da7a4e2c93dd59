package history

import (
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
)

// histories are the runs' outcomes, by test.
// Most tests have passed in each of the same runs, and those share one history.
type histories struct {
	numbers []int32 // of each test's history
	starts  []int32 // of each history in entries
	entries []timeline.Entry
}

func (t *histories) of(id ID) timeline.History {
	start, end := t.starts[t.numbers[id]], t.starts[t.numbers[id]+1]
	return t.entries[start:end:end]
}

// testList is the tests that one or more runs had.
type testList struct {
	tests []ID
	runs  int32
	// firstTests are the positions of the tests that stand for their histories.
	firstTests []int32
}

func historiesOf(runs []*Run, testCount int) histories {
	lists := map[uint64]*testList{}
	for _, run := range runs {
		if main := run.Records[0]; !run.Plain() {
			if lists[main.List] == nil {
				lists[main.List] = &testList{tests: main.Tests}
			}
			lists[main.List].runs++
		}
	}
	numbers, firstTests := numberHistories(runs, lists, testCount)

	next := make([]int32, len(firstTests)+1)
	for _, list := range lists {
		for position, id := range list.tests {
			if firstTests[numbers[id]] == id {
				list.firstTests = append(list.firstTests, int32(position))
				next[numbers[id]+1] += list.runs
			}
		}
	}
	for _, run := range runs {
		for _, extra := range run.Extra {
			next[numbers[extra.Test]+1]++
		}
		for id := range run.overtaken {
			next[numbers[id]+1]--
		}
	}
	for number := range firstTests {
		next[number+1] += next[number]
	}

	t := histories{numbers: numbers, starts: slices.Clone(next), entries: make([]timeline.Entry, next[len(firstTests)])}
	add := func(id ID, run int, outcome result.Outcome) {
		t.entries[next[numbers[id]]] = timeline.NewEntry(run, outcome)
		next[numbers[id]]++
	}
	for i, run := range runs {
		if main := run.Records[0]; !run.Plain() {
			for _, position := range lists[main.List].firstTests {
				if id := main.Tests[position]; !run.overtaken[id] {
					add(id, i, main.Outcomes[position])
				}
			}
		}
		for _, extra := range run.Extra {
			add(extra.Test, i, extra.Outcome)
		}
	}
	return t
}

// numberHistories gives one number to the tests that are in the same lists and have only passed, and a number
// of its own to each other test. firstTests has the first test of each number.
func numberHistories(runs []*Run, lists map[uint64]*testList, testCount int) (numbers []int32, firstTests []ID) {
	const alone = 1<<64 - 1
	membership := make([]uint64, testCount) // a digest of the lists that a test is in
	for digest, list := range lists {
		for _, id := range list.tests {
			membership[id] += digest
		}
	}
	for _, run := range runs {
		if !run.Plain() {
			for id := range run.Records[0].Unpassed() {
				membership[id] = alone
			}
		}
		for _, extra := range run.Extra {
			membership[extra.Test] = alone
		}
	}
	numbers = make([]int32, testCount)
	shared := map[uint64]int32{}
	for id, digest := range membership {
		if id > 0 && digest == membership[id-1] && digest != alone {
			numbers[id] = numbers[id-1]
			continue
		}
		number, known := shared[digest]
		if !known {
			number, firstTests = int32(len(firstTests)), append(firstTests, ID(id))
			if digest != alone {
				shared[digest] = number
			}
		}
		numbers[id] = number
	}
	return numbers, firstTests
}
