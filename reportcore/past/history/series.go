package history

import (
	"cmp"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/past/witness"
)

// Continues is the report whose series a record belongs to: its own, or for a plain run,
// that of the last to write the cache.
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
			if a, b := first(i), first(other); known &&
				(environments[a] == "" || environments[b] == "" || environments[a] == environments[b]) {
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

// noteOf is what the witness saw of a record's run, or nil. A file from another machine has no note here.
func (h *History) noteOf(record *Record) *witness.Note {
	if record.Elsewhere {
		return nil
	}
	if note := h.Notes.Of(record.Run); note != nil {
		return note
	}
	return h.Notes.Writer(record.Report, record.Written)
}

// variant is what sets a run apart from those of the plain command in the usual interpreter.
type variant struct{ options, interpreter string }

// variantsOf takes the notes of one environment's runs, oldest first. The usual interpreter is the first that was
// witnessed, so that the runs from before continue in it.
func variantsOf(notes []*witness.Note) []variant {
	variants, usual := make([]variant, len(notes)), ""
	for i, note := range notes {
		if note == nil {
			continue
		}
		usual, variants[i].options = cmp.Or(usual, note.Interpreter), note.Options.Key
		if note.Interpreter != usual {
			variants[i].interpreter = note.Interpreter
		}
	}
	return variants
}

// splitByVariant gives the runs with other options, or in another interpreter, a series of their own.
func splitByVariant(series []int, notes []*witness.Note) {
	runsOf := map[int][]int{}
	for run, number := range series {
		runsOf[number] = append(runsOf[number], run)
	}
	for _, runs := range runsOf {
		own := make([]*witness.Note, len(runs))
		for i, run := range runs {
			own[i] = notes[run]
		}
		first := map[variant]int{}
		for i, v := range variantsOf(own) {
			if _, known := first[v]; !known {
				first[v] = runs[i]
			}
			series[runs[i]] = first[v]
		}
	}
}
