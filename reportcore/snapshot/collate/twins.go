package collate

import (
	"slices"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/timeline"
)

// A test with no known file has a key for each series, as two suites may use one name. Two series that share several
// names, and three in four, are taken for environments of one suite, and the keys of one name are twins. Twins are
// listed once and judged together. As that is a guess, one's pass never ends another's failure.

type twins struct {
	ids     []history.ID
	entries timeline.History // of all; made when first needed
}

func (x *collator) findTwins() {
	sizes := map[string]int{}
	var ids []history.ID
	for i := range x.Keys {
		if id := history.ID(i); x.Keys[i].Series != "" && len(x.HistoryOf(id)) > 0 {
			sizes[x.Keys[i].Series]++
			ids = append(ids, id)
		}
	}
	if len(sizes) < 2 {
		return
	}
	firstByName, firsts := make(map[uint64]history.ID, len(ids)), make([]history.ID, len(ids))
	shared := map[[2]string]int{}
	for i, id := range ids {
		name := x.Keys[id].InAnySeries().Hash()
		if first, known := firstByName[name]; known {
			shared[[2]string{x.Keys[first].Series, x.Keys[id].Series}]++
		} else {
			firstByName[name] = id
		}
		firsts[i] = firstByName[name]
	}
	x.twins = map[history.ID]*twins{}
	for i, id := range ids {
		first := firsts[i]
		one, other := x.Keys[first].Series, x.Keys[id].Series
		count := shared[[2]string{one, other}]
		if id == first || count < 2 || 4*count < 3*min(sizes[one], sizes[other]) {
			continue
		}
		if x.twins[first] == nil {
			x.twins[first] = &twins{ids: []history.ID{first}}
		}
		x.twins[first].ids, x.twins[id] = append(x.twins[first].ids, id), x.twins[first]
	}
}

// firstTwin stands for a test and its twins.
func (x *collator) firstTwin(id history.ID) history.ID {
	if all := x.twins[id]; all != nil {
		return all.ids[0]
	}
	return id
}

// withTwins lists a test and its twins.
func (x *collator) withTwins(id history.ID) []history.ID {
	if all := x.twins[id]; all != nil {
		return all.ids
	}
	return []history.ID{id}
}

// inAllSeries adds to a test's own history that of its twins.
func (x *collator) inAllSeries(id history.ID, own timeline.History) timeline.History {
	all := x.twins[id]
	if all == nil {
		return own
	}
	if all.entries == nil {
		for _, twin := range all.ids {
			all.entries = append(all.entries, x.remembered(twin)...)
		}
		slices.Sort(all.entries)
	}
	return all.entries
}
