package snapshot

// Difference is how a test's result compares with the baseline's. It is empty when that is not worth a word.
type Difference string

// The differences. They are a public interface.
const (
	NewFailure   Difference = "new-failure"
	StillFailing Difference = "still-failing"
	Fixed        Difference = "fixed"
	NewTest      Difference = "new-test"
)

// Comparison is what the command line adds to decide which failures count. With the zero value, all do.
type Comparison struct {
	HasBaseline bool
	Differences map[*Test]Difference
	// Allowed are the failures that are let pass, as their tests were known to be flaky.
	Allowed map[*Test]bool
	// Incomplete is set when a report like one of the baseline's is missing.
	Incomplete bool
}

// Blocks reports whether a test's failure counts against the run: it is in the run, or is on today's code.
func (c *Comparison) Blocks(test *Test) bool {
	counts := test.Presence == InRun || test.Presence == Carried && !test.Outdated && !test.Run().Elsewhere
	return test.Status.Failing() && counts && !c.Allowed[test] && c.Differences[test] != StillFailing
}

// Results lists a test's results in the current runs, one for each series.
func (t *Test) Results() (results []*Test) {
	for _, each := range append([]*Test{t}, t.Others...) {
		if each.Presence == InRun {
			results = append(results, each)
		}
	}
	return results
}
