package page

import (
	"cmp"
	"math"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// stamp is when a case ran.
type stamp struct {
	unix   int64
	ofFile bool
}

func stampOf(c *tree.Case) stamp {
	if c.Date.IsZero() {
		return stamp{}
	}
	return stamp{c.Date.Unix(), c.DateOfFile}
}

func (s stamp) moment() moment {
	if s.unix == 0 {
		return moment{}
	}
	text := view.ZonedDate(time.Unix(s.unix, 0))
	if s.ofFile {
		return moment{text, text + " (file)", true}
	}
	return moment{text, text, false}
}

// finishTimes puts the times in order, and makes one of those that read alike.
func (x *builder) finishTimes() {
	stamps := slices.SortedStableFunc(slices.Values(x.times.values[1:]), func(a, b stamp) int {
		return cmp.Compare(a.unix, b.unix)
	})
	moments, moved := newTable[moment](0), make([]int32, len(x.times.values))
	for _, s := range stamps {
		moved[x.times.add(s)] = moments.add(s.moment())
	}
	for i := range x.doc.Cases {
		x.doc.Cases[i][fieldTime] = moved[x.doc.Cases[i][fieldTime]]
	}
	x.doc.Times = moments.values
}

func durationOf(c *tree.Case) time.Duration {
	return time.Duration(math.Round(c.Seconds * float64(time.Second)))
}

func (x *builder) finishDurations() {
	doc, microseconds := x.doc, x.durations.values
	doc.Microseconds, doc.Durations = microseconds, make([]string, len(microseconds))
	for i, n := range microseconds {
		doc.Durations[i] = view.Duration(time.Duration(n) * time.Microsecond)
	}
	type ranked struct {
		microseconds int64
		index        int32
	}
	order := make([]ranked, 0, len(doc.Cases))
	for i := range doc.Cases {
		if r := &doc.Cases[i]; r.is(timed) {
			order = append(order, ranked{microseconds[r[fieldDuration]], int32(i)})
		}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.microseconds, a.microseconds), int(a.index-b.index))
	})
	doc.Slowest = make([]int32, len(order))
	for i, r := range order {
		doc.Slowest[i] = r.index
	}
}
