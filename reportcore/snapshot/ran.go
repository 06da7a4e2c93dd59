package snapshot

import (
	"slices"

	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/timeline"
)

// TestsThatRan lists the tests that ran a function when they last ran. It is named as by lang.Bodies.
func (s *Snapshot) TestsThatRan(path, function string) (tests []*Test) {
	if function == "" {
		return nil
	}
	records, paths := map[*timeline.Run]*ran.Record{}, map[*timeline.Run]string{}
	for _, test := range s.Tests {
		run := test.Run()
		record, asked := records[run]
		if !asked {
			if record = test.Report.Records.Of(run.Witness); record != nil {
				paths[run] = test.Report.Records.Within(path)
			}
			records[run] = record
		}
		if !test.Gone && record.Ran(test.Key, paths[run], function) == ran.Yes {
			tests = append(tests, test)
		}
	}
	return tests
}

// RunsBehind gives the ids of the witnessed runs whose records are still of use: those of each test's last result,
// and of each failure's first.
func RunsBehind(reports []*Report) map[string]bool {
	ids := map[string]bool{}
	add := func(run *timeline.Run) {
		if run.Witness != nil {
			ids[run.Witness.ID] = true
		}
	}
	for _, report := range reports {
		for i := range report.Tests {
			test := &report.Tests[i]
			first := test.Entry
			for _, entry := range slices.Backward(test.History) {
				if !test.Status.Failing() || entry.Passing() && report.Runs.Series(entry) == test.Run().Series {
					break
				}
				if entry.Failing() && report.Runs.Series(entry) == test.Run().Series {
					first = entry
				}
			}
			add(test.Run())
			add(&report.Runs[first.Run()])
		}
	}
	return ids
}
