package history

import (
	"time"

	"pytest-report-lsp/reportcore/result"
)

// slowestWriter is how long after a log's end the other reports of its run can be written.
const slowestWriter = 10 * time.Second

// sharesSession reports whether a report was written by a log's run. pytest-reportlog
// dates a run from its first test, so the two are matched by overlap and by their ends.
func (r *Record) sharesSession(report *Record) bool {
	return !r.Unfinished && report.session().Start <= r.Written && r.Start <= report.Written.Add(tick) &&
		r.Written.Time().Sub(report.Written.Time()).Abs() < slowestWriter+time.Duration(r.Cases)*100*time.Microsecond
}

// wantLogsOf keeps the log of a leftover report's run in the window.
// Only that log ties the report to the later runs of its series.
func wantLogsOf(report *Record, logs []*Record, wanted map[*Record]bool) {
	if report.Can().Grows || report.Naming == result.Foreign {
		return
	}
	for _, log := range logs {
		if isOneRun(log, report) {
			wanted[log] = true
		}
	}
}

func (h *History) logs() (logs []*Record) {
	for _, records := range h.byReport {
		if len(records) > 0 && records[0].Can().Grows {
			logs = append(logs, records...)
		}
	}
	return logs
}

// Whole reports whether the plugin saw a run choose every test and reach its end. Of any
// other run only the size tells if it was full, as a subset can be all that a project ever runs.
func (r *Record) Whole() bool {
	return r.Can().Grows && r.Environment != "" && !r.Subset && !r.Interrupted
}
