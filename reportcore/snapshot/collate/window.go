package collate

import (
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/verdict/judge"
)

type windowKey struct {
	first        *timeline.Entry
	length, size int
}

// window is the part of a history that counts.
type window struct {
	key     windowKey
	entries timeline.History
	// reading is for the results that were neither in trouble nor slow. It is nil until one needs it.
	reading *judge.Reading
}

// window keeps the last outcomes of each series.
func (x *collator) window(entries timeline.History, size int) *window {
	if len(entries) == 0 {
		return &window{}
	}
	key := windowKey{&entries[0], len(entries), size}
	if x.lastWindow == nil || x.lastWindow.key != key {
		if x.windows[key] == nil {
			x.windows[key] = &window{key: key, entries: x.Runs.Window(entries, size)}
		}
		x.lastWindow = x.windows[key]
	}
	return x.lastWindow
}
