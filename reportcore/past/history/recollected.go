package history

import "pytest-report-lsp/reportcore/result"

// doubtRecollected is for a file that pytest can collect again. pytest then lists all of its tests as failing
// until they have run, so one is not believed if the run left it out. Without a report, that is taken to be
// so when most of the file's tests have entered the list.
func (h *History) doubtRecollected(cache *Cache, writer *Record, changed result.Instant, keys []result.TestKey, outcomes []result.Outcome) {
	entered := map[string][]int{} // by file
	for i, key := range keys {
		if key.Name == result.CollectionError && outcomes[i].Passing() {
			entered[key.File] = nil
		}
	}
	if len(entered) == 0 {
		return
	}
	for i, key := range keys {
		if places, mended := entered[key.File]; mended && outcomes[i].Failing() {
			entered[key.File] = append(places, i)
		}
	}
	reported, ran, sizes := writer != nil && changed <= writer.ended(), map[result.TestKey]bool{}, map[string]int{}
	if reported {
		for _, id := range writer.Tests {
			ran[h.tests.keys[id].Unscoped()] = true
		}
	} else {
		for _, key := range cache.Collected() {
			sizes[key.File]++
		}
	}
	for file, places := range entered {
		for _, i := range places {
			if reported && !ran[keys[i].Unscoped()] || !reported && len(places) > max(1, sizes[file]/2) {
				outcomes[i] = stillListed
			}
		}
	}
}
