package history

import (
	"cmp"

	"pytest-report-lsp/reportcore/input/layout"
)

// Continues is the report whose series a record belongs to: its own, or for a plain run, that of the last to write the cache.
func (r *Record) Continues() string {
	if r.Can().OnlyFailures {
		return cmp.Or(r.Path, r.Report)
	}
	return r.Report
}

// numberSeries gives the runs of one environment one number. Two runs share one
// when they name the same environment or, failing that, share a report's path.
func numberSeries(runs []*Run, root string) []int {
	joined := make([]int, len(runs)) // each run's link towards the first of its series
	first := func(run int) int {
		for joined[run] != run {
			run = joined[run]
		}
		return run
	}
	byPath, byEnvironment, environments, names := map[string]int{}, map[string]int{}, map[int]string{}, map[string]string{}
	for i, run := range runs {
		joined[i] = i
		join := func(last map[string]int, name string) {
			other, known := last[name]
			if a, b := first(i), first(other); known && (environments[a] == "" || environments[b] == "" || environments[a] == environments[b]) {
				joined[max(a, b)] = min(a, b)
				if name := cmp.Or(environments[a], environments[b]); name != "" {
					environments[min(a, b)] = name
				}
			}
			last[name] = i
		}
		for _, record := range run.Records {
			if record.Environment != "" && environments[first(i)] == "" {
				environments[first(i)] = record.Environment
				join(byEnvironment, record.Environment)
			}
		}
		for _, record := range run.Records {
			report := record.Continues()
			if names[report] == "" {
				names[report] = layout.SeriesName(root, report)
			}
			join(byPath, names[report])
		}
	}
	for i := range joined {
		joined[i] = first(i)
	}
	return joined
}
