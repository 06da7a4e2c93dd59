package collate

import "pytest-report-lsp/reportcore/judge"

type windowKey struct {
	first        *judge.Entry
	length, size int
}

// window is the part of a trail that counts.
type window struct {
	key   windowKey
	trail judge.Trail
	// reading is for the results that were neither in trouble nor slow. It is nil until one needs it.
	reading *judge.Reading
}

// window keeps the last outcomes of each series.
func (x *collator) window(trail judge.Trail, size int) *window {
	if len(trail) == 0 {
		return &window{}
	}
	key := windowKey{&trail[0], len(trail), size}
	if x.lastWindow == nil || x.lastWindow.key != key {
		if x.windows[key] == nil {
			x.windows[key] = &window{key: key, trail: x.Runs.Window(trail, size)}
		}
		x.lastWindow = x.windows[key]
	}
	return x.lastWindow
}
