package find

import (
	"context"
	"path/filepath"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// WhyUnread is the reason not to trust a run that has a file with this start, or is empty.
func WhyUnread(head []byte) string {
	if kind := format.Unread(head); kind != "" {
		return "a test report in a format that is not read (" + kind + "); write JUnit XML in its place"
	}
	return ""
}

// UnreadIn lists the test reports at or below a path that no reader takes. They may hide failures.
func UnreadIn(top string) (unread []Passed) {
	look := func(path string) {
		if head, err := disk.Head(path, format.HeadSize); err == nil && WhyUnread(head) != "" {
			unread = append(unread, Passed{path, WhyUnread(head)})
		}
	}
	if !disk.IsFolder(top) {
		look(top)
		return unread
	}
	Walker{Limit: maxEntries, Skip: checkout.Samples}.Run(context.Background(), top, func(f Folder) func() bool {
		return func() bool {
			for _, entry := range f.Entries {
				if !f.archive && entry.Type().IsRegular() && format.MayBeUnread(entry.Name()) {
					look(filepath.Join(f.Path, entry.Name()))
				}
			}
			return true
		}
	})
	return unread
}

func (f *finder) noteUnread(path string) {
	for _, file := range UnreadIn(path) {
		f.unavailable(file.Path, file.Reason, bySetting)
	}
}
