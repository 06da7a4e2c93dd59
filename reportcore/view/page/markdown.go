package page

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/view"
)

// tally counts one group's cases.
type tally struct {
	counts         [counterCount]int
	oldest, latest int32 // of the times
}

func (d *document) tallies() []tally {
	tallies := make([]tally, len(d.Groups))
	for i := range d.Cases {
		r := &d.Cases[i]
		if !r.is(inAll) {
			continue
		}
		tallies[0].add(r)
		for _, g := range r[fieldSuite : fieldCause+1] {
			if g != 0 {
				tallies[g].add(r)
			}
		}
	}
	return tallies
}

func (t *tally) add(r *record) {
	for c := range counterCount {
		if r.is(c) {
			t.counts[c]++
		}
	}
	if time := r[fieldTime]; r.is(total) && time != 0 {
		t.latest = max(t.latest, time)
		if t.oldest == 0 || time < t.oldest {
			t.oldest = time
		}
	}
}

// overall fills the slots that are about the whole report.
func (d *document) overall(tallies []tally) map[string]string {
	files, filesPassing, all := 0, 0, tallies[0]
	for i, g := range d.Groups {
		if counts := tallies[i].counts; g.Kind == byFile && counts[decided] > 0 {
			files++
			if counts[failing] == 0 {
				filesPassing++
			}
		}
	}
	values := map[string]string{
		"files": strconv.Itoa(files), "filesPassing": strconv.Itoa(filesPassing), "filters": "", "unfiltered": "1",
		"oldest": "",
		"rate":   view.Percent(float64(all.counts[passing]) / float64(max(1, all.counts[decided]))),
	}
	values["uncompared"] = "1"
	if all.counts[compared] > 0 || all.counts[total] == 0 {
		values["uncompared"] = ""
	}
	if all.oldest != all.latest {
		values["oldest"] = d.Times[all.oldest].Markdown
	}
	return values
}

// markdown fills in the outline with every case kept.
func (d *document) markdown() []byte {
	var out bytes.Buffer
	tallies := d.tallies()
	overall := d.overall(tallies)
	for _, b := range d.Outline {
		valueOf := func(slot string) string {
			if value, known := overall[slot]; known {
				return value
			} else if slot == "latest" {
				return d.Times[tallies[b.Group].latest].Markdown
			}
			c := slices.IndexFunc(d.Counters, func(w wording) bool { return w.Name == slot })
			return strconv.Itoa(tallies[b.Group].counts[c])
		}
		isUnderRoot := b.Source != nil && d.Sources[*b.Source].Root != nil
		if isUnderRoot || b.When != "" && (valueOf(b.When) == "" || valueOf(b.When) == "0") {
			continue
		}
		fillSlots(&out, b.Text, valueOf)
		kept := slices.DeleteFunc(slices.Clone(b.Cases), func(i int32) bool { return !d.Cases[i].is(inAll) })
		if b.Slowest > 0 {
			kept = slices.DeleteFunc(slices.Clone(d.Slowest), func(i int32) bool { return !d.Cases[i].is(inAll) })
			kept = kept[:min(len(kept), b.Slowest)]
		}
		for _, i := range kept {
			if b.Full {
				out.WriteByte('\n')
				d.writeCase(&out, &d.Cases[i], fieldMarkdown)
			} else {
				d.writeCase(&out, &d.Cases[i], fieldMarkdownRow)
			}
		}
	}
	return out.Bytes()
}

func (d *document) writeCase(out *bytes.Buffer, r *record, field int) {
	fillSlots(out, d.Pieces[r[field]], func(slot string) string {
		switch slot {
		case "name":
			return d.lines[r[fieldName]]
		case "source":
			return d.lines[r[fieldSource]]
		case "duration":
			return d.Durations[r[fieldDuration]]
		}
		var lines []string
		for _, line := range d.Messages[r[fieldMessage]] {
			lines = append(lines, result.Plain(d.lines[line]))
		}
		return strings.Join(lines, "\n")
	})
}

func fillSlots(out *bytes.Buffer, text string, valueOf func(slot string) string) {
	for i, part := range strings.Split(text, slotMark) {
		if i%2 == 1 {
			part = valueOf(part)
		}
		out.WriteString(part)
	}
}
