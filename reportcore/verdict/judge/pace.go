package judge

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
)

// MinSlowdown is the least by which a slower test's time has grown.
const MinSlowdown = 500 * time.Millisecond

// Pace is the time that a test used to take, and takes now. It is zero unless the test is slower.
type Pace struct{ Usual, Now time.Duration }

// paceOf compares a test's last two passes in a series with the median of those before.
// A failure may have ended early, so its time says nothing.
func paceOf(t timeline.Runs, entries timeline.History, shown timeline.Entry, durations map[int]time.Duration) Pace {
	if durations[shown.Run()] < MinSlowdown || !shown.Passing() {
		return Pace{}
	}
	timed := entries.Where(func(e timeline.Entry) bool { return e <= shown && t[e.Run()].Timed })
	if len(timed) < 3 || !timed[len(timed)-2].Passing() {
		return Pace{}
	}
	before := timed[len(timed)-2]
	var earlier []time.Duration
	for _, entry := range timed[:len(timed)-2] {
		// In a much smaller run, a test pays for the fixtures that others used to set up.
		if entry.Passing() && t[entry.Run()].Total <= 2*min(t[before.Run()].Total, t[shown.Run()].Total) {
			earlier = append(earlier, durations[entry.Run()])
		}
	}
	if len(earlier) == 0 {
		return Pace{}
	}
	slices.Sort(earlier)
	usual := earlier[len(earlier)/2]
	base := max(usual, timeline.Brief)
	slow := max(3*base, base+MinSlowdown)
	if durations[before.Run()] < slow || durations[shown.Run()] < slow {
		return Pace{}
	}
	return Pace{usual, durations[shown.Run()]}
}
