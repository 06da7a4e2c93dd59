package python

import (
	"strings"

	"pytest-report-lsp/reportcore/source"
)

// Mend keeps a docstring that has been opened and not yet closed from hiding the tests below it.
func (Language) Mend(file, good *source.File) (mended *source.File, sound bool) {
	if sound = !Outline(file).OpenString; sound || good == nil {
		return file, sound
	}
	same := 0
	for same < min(len(file.Text), len(good.Text)) && file.Text[same] == good.Text[same] {
		same++
	}
	// Making the new quotes a comment keeps every line and column where it is.
	from := file.Start(file.LineAt(same))
	for _, quotes := range []string{`"""`, `'''`} {
		if before, after, found := strings.Cut(file.Text[from:], quotes); found {
			if mended := source.New(file.Path, file.Text[:from]+before+"#  "+after); !Outline(mended).OpenString {
				return mended, false
			}
		}
	}
	return good, false
}
