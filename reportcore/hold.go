package reportcore

import (
	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/snapshot"
)

// discoverIn finds a folder's reports. With autoRefresh off, a folder is held as
// it was through the loads that the other folders cause, until the user asks.
func (l *load) discoverIn(folder snapshot.Folder) discover.Found {
	if found, held := l.held[folder.Path]; held {
		l.holding[folder.Path] = true
		return found
	}
	survey, surveyed := l.surveys[folder.Path]
	found := discover.Find(folder.Path, folder.Settings, survey)
	if surveyed && l.patient && l.automatic() && !folder.AutoRefresh {
		found.Folders = nil
		l.held[folder.Path] = found
	}
	return found
}

// holds reports whether this load leaves a report and its history as they are.
func (l *load) holds(t *tracked) bool {
	return l.holding[t.folder.Path] && t.err == nil && t.file != nil
}

// release has the next load read every folder.
func (w *Workspace) release() { clear(w.held) }
