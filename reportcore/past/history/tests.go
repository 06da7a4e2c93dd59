package history

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
)

// tests numbers the tests, so that a run is a list of small integers which most runs share.
// keys is only ever appended to, so a snapshot can point into it.
type tests struct {
	keys   []result.TestKey
	byHash map[uint64]ID
	lists  map[uint64][]ID // by digest
}

// testSet has a bit for each test, as each of hundreds of reports may need one.
type testSet []uint64

func (h *History) newTestSet() testSet { return make(testSet, len(h.tests.keys)/64+1) }
func (s testSet) add(id ID)            { s[id/64] |= 1 << (id % 64) }
func (s testSet) has(id ID) bool       { return s[id/64]&(1<<(id%64)) != 0 }

func (t *tests) reserve(count int) {
	if t.byHash == nil {
		t.byHash, t.keys = make(map[uint64]ID, count), slices.Grow(t.keys, count)
	}
}

func (t *tests) number(digest uint64, keys []result.TestKey) []ID {
	ids, known := t.lists[digest]
	if known {
		return ids
	}
	ids = t.idsOf(keys)
	put(&t.lists, digest, ids)
	return ids
}

func (t *tests) idsOf(keys []result.TestKey) []ID {
	t.reserve(len(keys))
	ids, known := make([]ID, len(keys)), false
	next := ID(0)
	for i, key := range keys {
		// Runs mostly keep their order, so the next number is tried before the map.
		if int(next) >= len(t.keys) || t.keys[next] != key {
			hash := key.Hash()
			next, known = t.byHash[hash]
			if !known {
				next = ID(len(t.keys))
				t.byHash[hash], t.keys = next, append(t.keys, key)
			}
		}
		ids[i], next = next, next+1
	}
	return ids
}

// keepOnly drops the lists that no record has, and numbers the tests afresh once a third are in none.
func (t *tests) keepOnly(records map[uint64]*Record) {
	lists := map[uint64][]ID{}
	for _, record := range records {
		if record.Tests != nil {
			lists[record.List] = record.Tests
		}
	}
	if len(lists) == len(t.lists) {
		return
	}
	t.lists = lists
	used, count := make([]bool, len(t.keys)), 0
	for _, ids := range lists {
		for _, id := range ids {
			if !used[id] {
				used[id], count = true, count+1
			}
		}
	}
	if 3*count >= 2*len(t.keys) {
		return
	}
	old := t.keys
	*t = tests{}
	var keys []result.TestKey
	for digest, ids := range lists {
		keys = keys[:0]
		for _, id := range ids {
			keys = append(keys, old[id])
		}
		t.number(digest, keys)
	}
	for _, record := range records {
		if record.Tests != nil {
			record.Tests = t.lists[record.List]
		}
	}
}
