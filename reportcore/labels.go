package reportcore

import "pytest-report-lsp/reportcore/input/find"

// labelReports names the reports, the logs that are being written and the caches, by their paths.
func (l *load) labelReports() map[string]string {
	var paths, names []string
	add := func(path, lastingName string) {
		paths = append(paths, path)
		names = append(names, find.LabelledAs(path, lastingName))
	}
	for _, report := range l.active {
		add(report.Path, report.LastingName)
	}
	for _, log := range l.found.Running {
		add(log.Path, log.LastingName)
	}
	for _, p := range l.shownProjects {
		for _, cache := range p.caches {
			add(cache.Path, cache.Path)
		}
	}
	labels := make(map[string]string, len(paths))
	for i, label := range find.Labels(names) {
		labels[paths[i]] = label
	}
	return labels
}
