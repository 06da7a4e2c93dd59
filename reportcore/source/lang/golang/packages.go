package golang

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// packages finds the files of one report's tests.
type packages struct {
	*locate.Resolver
	folders map[string]string // by import path
}

// Suites reads a suite as an import path.
func (Language) Suites(files *locate.Resolver) locate.Suites {
	return &packages{Resolver: files, folders: map[string]string{}}
}

// Certain is the only file of the package that has the test's function.
func (p *packages) Certain(c *result.Case, _ result.Naming) (file, scope string) {
	if function, _, _ := strings.Cut(c.Name, "/"); isTest(function) && !isPackage(function) {
		if paths := p.contents(p.folder(c.Suite)).functions[function]; len(paths) == 1 {
			return paths[0], ""
		}
	}
	return "", ""
}

// Guess picks among the package's test files by the trace, as when build tags choose between
// two, or the package itself failed.
func (p *packages) Guess(test locate.Test) bool {
	function, _, _ := strings.Cut(test.Name, "/")
	if !isTest(function) && !isPackage(function) {
		return false
	}
	contents, frames := p.contents(p.folder(test.Suite)), Go.Frames(test.Message)
	paths := contents.functions[function]
	if len(paths) == 0 {
		paths = contents.files
	}
	if len(paths) == 0 {
		return Go.Guess(test, "", frames)
	}
	test.Target.File, test.Target.Language = paths[0], Go.ID
	for _, frame := range frames {
		i := slices.IndexFunc(paths, func(file string) bool { return filepath.Base(file) == path.Base(frame.Path) })
		if i >= 0 {
			test.Target.File = paths[i]
			return true
		}
	}
	if !isPackage(function) {
		test.Target.Clues.Rivals = paths[1:]
	}
	return true
}

var moduleLine = plain.Regexp(`(?m)^\s*module\s+"?([^\s"]+)`)

func (p *packages) folder(importPath string) string {
	return plain.Memo(p.folders, importPath, func() string { return p.findFolder(importPath) })
}

func (p *packages) findFolder(importPath string) string {
	folder := p.Manifested("go.mod", func(manifest *source.File) string {
		module := moduleLine().FindStringSubmatch(manifest.Text)
		if module == nil {
			return ""
		}
		rest, inside := strings.CutPrefix(importPath+"/", module[1]+"/")
		if folder := filepath.Join(filepath.Dir(manifest.Path), rest); inside &&
			filepath.IsLocal("./"+rest) && p.Project.IsFolder(folder) {
			return folder
		}
		return ""
	})
	module := p.Above("go.mod")
	if folder != "" || module == "" || importPath == "" {
		return folder
	}
	// Some tools keep only the end of an import path.
	var folders []string
	for _, file := range p.Project.Below(module) {
		if strings.HasSuffix(file, "_test.go") &&
			strings.HasSuffix(filepath.ToSlash(filepath.Dir(file)), "/"+importPath) {
			folders = append(folders, filepath.Dir(file))
		}
	}
	if folders = rerun.Unique(folders); len(folders) != 1 {
		return ""
	}
	return folders[0]
}

// contents is the test files of one folder.
type contents struct {
	files     []string
	functions map[string][]string // the files that declare each
}

func (p *packages) contents(folder string) contents {
	read := locate.Remembered(p.Sources, func() map[string]contents { return map[string]contents{"": {}} })
	c, known := read[folder]
	if known {
		return c
	}
	c.functions = map[string][]string{}
	entries, _ := disk.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		if file := p.Sources.File(filepath.Join(folder, entry.Name())); file != nil {
			c.files = append(c.files, file.Path)
			// Most files have no failure, and this is far quicker than parsing them.
			for _, rest := range strings.Split(file.Text, "\nfunc ")[1:] {
				name, _, _ := strings.Cut(rest, "(")
				c.functions[name] = append(c.functions[name], file.Path)
			}
		}
	}
	for name, paths := range c.functions {
		if len(paths) > 1 && isTest(name) { // One may be inside a string or a comment.
			c.functions[name] = slices.DeleteFunc(rerun.Unique(paths), func(path string) bool {
				return len(outline.Of(p.Sources.File(path), parse).Named(name)) == 0
			})
		}
	}
	read[folder] = c
	return c
}
