package history

import (
	"cmp"
	"slices"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/source/code"
)

// With returns the timeline with one more run, which is going on and so is in no history yet.
func (t *Timeline) With(file *File, mark code.Mark, root string) *Timeline {
	longer, header := *t, file.header()
	header.Start = cmp.Or(header.Start, header.Seen)
	run := &Run{Records: []*Record{{Header: header}}, Order: header.Start, Current: true}
	longer.Sessions = append(slices.Clip(t.Sessions), run)
	described := timeline.Run{Start: header.Start, End: header.Start, Code: mark, Order: header.Start}
	for _, earlier := range t.Runs {
		described.Series, described.Order = max(described.Series, earlier.Series+1), max(described.Order, earlier.Order+1)
	}
	if first := numberSeries(longer.Sessions, root)[len(t.Runs)]; first < len(t.Runs) {
		described.Series, described.SeriesName = t.Runs[first].Series, t.Runs[first].SeriesName
	}
	longer.Runs = append(slices.Clip(t.Runs), described)
	return &longer
}
