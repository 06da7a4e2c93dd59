package collate

import (
	"cmp"
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/past/timeline"
)

// nameSeries names the series on show, when there are several.
func (x *collator) nameSeries() {
	paths, environments := map[int]string{}, map[int]string{}
	for run, session := range x.Sessions {
		if x.owners[run] == nil {
			continue
		}
		series := x.Runs[run].Series
		for _, record := range session.Records {
			environments[series] = cmp.Or(record.Environment, environments[series])
		}
		paths[series] = session.Records[0].Continues()
	}
	if len(paths) < 2 {
		return
	}
	for series, path := range paths {
		paths[series] = filepath.ToSlash(strings.TrimPrefix(layout.SeriesName(x.Root, path), x.Root))
	}
	names := timeline.SeriesNames(paths, environments)
	timeline.NameVariants(names, x.Runs)
	for run := range x.Runs {
		x.Runs[run].SeriesName = names[x.Runs[run].Series]
	}
}
