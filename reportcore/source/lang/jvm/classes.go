package jvm

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// classes finds the files of one report's tests.
type classes struct {
	*locate.Resolver
	files map[string][]string // by a top-level class's full name
}

// Suites reads a suite as a class's full name.
func (Language) Suites(files *locate.Resolver) locate.Suites {
	return &classes{Resolver: files, files: map[string][]string{}}
}

// split gives "com.acme.Cart$Empty" as the top-level class "com.acme.Cart" and the scope "Cart::Empty".
// They are empty for what is no class.
func split(suite string) (class, scope string) {
	class, _, _ = strings.Cut(suite, "$")
	simple := suite[strings.LastIndexByte(class, '.')+1:]
	if first, _ := utf8.DecodeRuneInString(simple); !unicode.IsUpper(first) || strings.ContainsAny(suite, `/\: `) {
		return "", ""
	}
	return class, strings.ReplaceAll(simple, "$", "::")
}

func (r *classes) filesOf(c *result.Case) (paths []string, scope string) {
	class, scope := split(c.Suite)
	if file := c.More().File; class == "" || file != "" && !JVM.Owns(file) {
		return nil, ""
	}
	return plain.Memo(r.files, class, func() []string { return r.search(class) }), scope
}

// Certain is the one file that the class's package and name lead to.
func (r *classes) Certain(c *result.Case, _ result.Naming) (file, scope string) {
	if paths, scope := r.filesOf(c); len(paths) == 1 {
		return paths[0], scope
	}
	return "", ""
}

var languageFolders = map[string]string{".java": "java", ".kt": "kotlin", ".groovy": "groovy", ".scala": "scala"}

// search tries the usual folders of the report's module, and then the whole workspace.
func (r *classes) search(class string) (paths []string) {
	parts, module := strings.Split(class, "."), r.Above(filepath.Join("src", "test"))
	relative := filepath.Join(parts...)
	for _, ending := range JVM.Endings {
		if path := filepath.Join(module, "src", "test", languageFolders[ending], relative+ending); module != "" &&
			r.Project.IsFile(path) {
			return []string{path}
		}
	}
	inPackage := func(path string) bool {
		file := r.Sources.File(path)
		return file != nil && packageOf(file) == strings.Join(parts[:len(parts)-1], ".") &&
			len(outline.Of(file, parse).Named(parts[len(parts)-1])) > 0
	}
	for _, ending := range JVM.Endings {
		paths = append(paths, r.Project.Index(parts[len(parts)-1]+ending)...)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !inPackage(path) })
	own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return module == "" || !disk.Within(module, path)
	})
	if len(own) > 0 {
		return own
	}
	if len(paths) > 0 || module == "" {
		return paths
	}
	// A file may hold classes of other names, as is usual in Kotlin.
	for _, path := range r.Project.Below(filepath.Join(module, "src", "test")) {
		if JVM.Owns(path) &&
			(strings.HasSuffix(path, ".kt") || strings.HasSuffix(filepath.Dir(path), filepath.Dir(relative))) {
			if file := r.Sources.File(path); file != nil && strings.Contains(file.Text, parts[len(parts)-1]) &&
				inPackage(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Guess takes the first of several modules' files.
// A class whose trace names its own file, which its module lacks, has been deleted.
func (r *classes) Guess(test locate.Test) bool {
	if paths, scope := r.filesOf(test.Case); len(paths) > 0 {
		test.Target.File, test.Target.Class = paths[0], scope
		test.Target.Language, test.Target.Clues.Rivals = JVM.ID, paths[1:]
		return true
	}
	class, _ := split(test.Suite)
	for ending, language := range languageFolders {
		relative, folder := strings.ReplaceAll(class, ".", "/")+ending, filepath.Join("src", "test", language)
		if strings.Contains(test.Message, "("+path.Base(relative)+":") && r.Above(folder) != "" &&
			len(r.Path(relative, "")) == 0 {
			test.Target.File = filepath.Join(r.Above(folder), folder, relative)
			return true
		}
	}
	return false
}
