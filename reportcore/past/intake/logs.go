package intake

import (
	"path/filepath"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/locate"
)

// Log is a run that is going on, as far as it had come at the last Import.
type Log struct {
	*track.Log
	Growing history.Growing
	Files   *locate.Resolver
}

func (p *Project) newLog(log *track.Log) *Log {
	file := log.File()
	files := p.filesOf(filepath.Dir(log.Path), file.Run)
	resolver := resolve.New(p.Sources, files, layout.SeriesName(p.Root, log.LastingName), resolve.Plans{})
	growing := history.Growing{File: file, Rootdir: files.Rootdir(), Results: resolver.Run(file.Run, file.Names, nil)}
	return &Log{Log: log, Growing: growing, Files: files}
}

// Growing lists the runs that are going on, each with the code that it began on as far as that is known by now.
func (p *Project) Growing() (runs []history.Growing) {
	for _, log := range p.Logs {
		run := log.Growing
		if p.Code.Tree != nil && !p.Code.Due && p.Code.sessions[log.session()] {
			run.Code = p.Code.Tree.At(log.session())
		}
		runs = append(runs, run)
	}
	return runs
}

func (l *Log) session() code.Session {
	start := result.At(l.Growing.File.Run.Start)
	return code.Session{Earliest: start, Start: start, End: start}
}
