package identify

import (
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
)

// minLandmarks come in order by chance in one shuffle of 40,320.
const minLandmarks = 8

// place is where a record's test is in its file, supposing that twins ran in the source's order.
type place struct {
	suite  int // counts from 1 the suites that have twins
	rank   int // rises from 1 through the file; zero when unknown
	unique bool
}

func (x *identifier) places(set twinSet) (places []place, suites int) {
	numbers, files := map[string]int{}, map[string]*source.File{}
	for _, group := range set.groups {
		if numbers[group.suite] == 0 {
			numbers[group.suite], files[group.suite] = len(numbers)+1, group.file
		}
	}
	places = make([]place, x.History.Len())
	for id := range history.ID(x.History.Len()) {
		key := x.History.Key(id)
		if places[id].suite = numbers[key.Suite]; key.Ordinal > 0 || files[key.Suite] == nil {
			continue
		}
		ids := x.chain(id)
		if definitions := x.Finder.Definitions(files[key.Suite], result.Function(key.Name), 1); len(definitions) == len(ids) {
			for i, twin := range ids {
				places[twin].rank, places[twin].unique = definitions[i].Order+1, len(ids) == 1
			}
		}
	}
	return places, len(numbers)
}

// progress follows one build through one file.
type progress struct {
	rank, uniqueRank  int // of the last test, and of the last with a name of its own
	unique, landmarks int
	shuffled          bool
}

func (p *progress) pass(test place) {
	if test.rank == 0 {
		return
	}
	p.shuffled, p.rank = p.shuffled || test.rank < p.rank, test.rank
	if test.unique {
		if p.unique++; test.rank > p.uniqueRank {
			p.landmarks, p.uniqueRank = p.landmarks+1, test.rank
		}
	}
}

// confirmedByOrder lists the failing records whose class both pytest's cache
// and the run's order give: a long file ran in the order of its source, the
// failures fall just on the listed classes, and other tests ran between them.
func confirmedByOrder(group *twins, now sighting) (indexes []int) {
	if !now.inOrder || now.landmarks < minLandmarks || len(now.records) != len(group.classes) {
		return nil
	}
	var failing []int
	for i, r := range now.records {
		if r.failing() != group.isListed[group.classes[i]] {
			return nil
		}
		if r.failing() {
			failing = append(failing, i)
		}
	}
	apart := func(a, b int) bool {
		return a < 0 || b == len(failing) || now.records[failing[a]].after < now.records[failing[b]].after
	}
	for n, i := range failing {
		if apart(n-1, n) && apart(n, n+1) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
