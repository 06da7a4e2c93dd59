package collate_test

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
)

// listings counts how often an empty folder is opened while work runs.
func (p *project) listings(folder string, work func()) (count int) {
	watch, err := syscall.InotifyInit1(syscall.IN_NONBLOCK)
	p.must(err)
	defer syscall.Close(watch)
	// Closes are watched too, as the kernel folds like events that follow each other.
	_, err = syscall.InotifyAddWatch(watch, filepath.Join(p.dir, folder), syscall.IN_OPEN|syscall.IN_CLOSE)
	p.must(err)
	work()
	events := make([]byte, 1<<16)
	size, _ := syscall.Read(watch, events)
	for event := range slices.Chunk(events[:max(size, 0)], syscall.SizeofInotifyEvent) {
		if binary.NativeEndian.Uint32(event[4:])&syscall.IN_OPEN != 0 {
			count++
		}
	}
	return count
}

func TestPlacingWalksTheWorkspaceAtMostOnce(t *testing.T) {
	const toReadTheCode = 1
	for rootdir, want := range map[string]int{".": toReadTheCode, "services/shop": toReadTheCode + 1} {
		for _, xml := range []bool{false, true} {
			p, report := manyFiles(t, rootdir, xml)
			p.must(syscall.Mkdir(filepath.Join(p.dir, "unrelated"), 0o700))
			workspace := reportcore.Open(reportcore.Config{Folders: []string{p.dir}})
			workspace.Survey(t.Context())
			exact := 0
			walks := p.listings("unrelated", func() {
				loaded, err := workspace.Load(t.Context(), nil)
				p.must(err)
				for _, test := range loaded.Tests {
					if view.New(loaded).Place(test).Kind == locate.Exact {
						exact++
					}
				}
			})
			if p.must(workspace.Close()); exact != 1000 || walks != want {
				t.Errorf("%s under %s: %d exact after %d walks", report, rootdir, exact, walks)
			}
		}
	}
}
