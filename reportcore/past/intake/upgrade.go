package intake

import (
	"cmp"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// upgrade takes in the history that version 1 of the store has of a report.
func (p *Project) upgrade(r *Report) {
	if p.Store == nil || p.Code.Unknown || !p.Store.HasOld() {
		return
	}
	path := cmp.Or(r.OldName, r.LastingName)
	old, found := p.Store.ReadOld(disk.Real(path))
	if !found {
		return
	}
	known, lastEdit := p.History.Earlier(r.LastingName), result.Instant(0)
	for _, run := range old.Runs {
		if run.Edited {
			lastEdit = run.Written
		}
		if run.Written < old.Since || known(path, run.Written, run.Size) {
			continue
		}
		if draft, file := p.History.DraftOld(run, r.File, lastEdit); draft != nil {
			r.oldClasses = run.Classes
			p.add(r, draft, file, false)
			r.oldClasses = nil
		}
	}
	if old.Since > 0 {
		p.History.ForgetOld(r.LastingName, old.Since)
	}
	for _, mark := range old.Marks {
		run := &result.Run{Naming: r.File.Run.Naming, Cases: []result.Case{{Suite: mark.Suite, Name: mark.Name}}}
		p.History.ApplyOldMark(mark, r.resolver(run).Keys(run)[0], run.Naming)
	}
	p.settle(r)
	p.History.Save()
	p.Store.RetireOld(disk.Real(path))
}
