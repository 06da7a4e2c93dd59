package python

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/source/lang/rerun"
)

// A writer is a way to have pytest write one format.
type writer struct {
	flags []string // the first is the one to give
	key   string   // in the configuration
}

var writers = map[string]writer{
	"junit":                {[]string{"--junitxml", "--junit-xml", "--report-junit"}, "report_junit"},
	"pytest-html-reporter": {[]string{"--html-report"}, "html_report"},
	"report-log":           {[]string{"--report-log"}, ""},
}

// reportFlags make pytest write a run's files again, where it would not by itself.
func reportFlags(files []rerun.File, dir string, c config) (flags []string) {
	for _, file := range files {
		w, written := writers[file.Format]
		if !written || filepath.Base(filepath.Dir(file.Path)) == "report-lsp" { // The companion plugin's folder.
			continue
		}
		path, spell := file.Path, strings.NewReplacer()
		if w.key == "html_report" {
			path, spell = cmp.Or(file.HTML, filepath.Dir(path)), strings.NewReplacer("%", "%%")
		}
		if slices.ContainsFunc(w.configured(c), func(value string) bool { return leadsTo(value, dir, file.Path) }) {
			continue
		}
		if path = spell.Replace(rerun.Path(dir, path)); strings.HasPrefix(path, "~") {
			path = "./" + path
		}
		flags = append(flags, w.flags[0]+"="+path)
	}
	return flags
}

// configured lists the paths to which pytest is told to write the format.
func (w writer) configured(c config) (values []string) {
	if value, _ := c.Options[w.key].(string); value != "" {
		values = append(values, value)
	}
	added, _ := pytestconfig.Split(os.Getenv("PYTEST_ADDOPTS")) // pytest itself refuses bad quoting.
	words := append(c.Words("addopts"), added...)
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		if slices.Contains(w.flags, flag) {
			values = append(values, value)
		}
	}
	return values
}

// leadsTo reports whether a configured value names a report, its folder or its page. One with placeholders is taken to.
func leadsTo(value, dir, report string) bool {
	if strings.Contains(value, "%") {
		return true
	}
	if value = os.ExpandEnv(value); !filepath.IsAbs(value) {
		value = filepath.Join(dir, value)
	}
	if strings.HasSuffix(value, ".html") {
		value = filepath.Dir(value)
	}
	return filepath.Clean(value) == report || filepath.Clean(value) == filepath.Dir(report)
}
