package rust

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// crates finds the files of one report's tests.
type crates struct {
	*locate.Resolver
	roots   map[string]string    // by suite
	modules map[[2]string]string // by root file and module path
}

// Suites reads a suite as nextest's name for a binary: "shop", "shop::cart" or "shop::bin/tool".
func (Language) Suites(files *locate.Resolver) locate.Suites {
	return &crates{Resolver: files, roots: map[string]string{}, modules: map[[2]string]string{}}
}

// Certain follows the test's modules from its binary's root file.
// One file can be in several binaries, so that is the scope.
func (r *crates) Certain(c *result.Case, _ result.Naming) (file, scope string) {
	if c.Suite == c.Name || strings.ContainsAny(c.Suite, ". ") || c.Suite == "" || c.More().File != "" ||
		strings.ContainsAny(c.Name, ". ") {
		return "", ""
	}
	root := plain.Memo(r.roots, c.Suite, func() string {
		return r.Manifested("Cargo.toml", func(manifest *source.File) string { return r.rootFile(manifest, c.Suite) })
	})
	key := [2]string{root, c.Name[:max(0, strings.LastIndex(c.Name, "::"))]}
	file, known := r.modules[key]
	if !known && root != "" {
		file = r.moduleFile(root, strings.Split(key[1], "::"))
		r.modules[key] = file
	}
	return file, c.Suite
}

// Guess goes by the panic.
func (r *crates) Guess(test locate.Test) bool { return Rust.Guess(test, "", Rust.Frames(test.Message)) }

type target struct{ Name, Path string }

type manifest struct {
	Package, Lib              target
	Bin, Test, Example, Bench []target
}

func (r *crates) rootFile(file *source.File, suite string) string {
	m := source.Parsed(file, func(text string) (m manifest) {
		_ = toml.Unmarshal([]byte(text), &m) // What was read before an error still serves.
		return m
	})
	crate, binary, _ := strings.Cut(suite, "::")
	kind, name, hasKind := strings.Cut(binary, "/")
	if !hasKind {
		kind, name = "test", binary
	}
	if crate != m.Package.Name {
		return ""
	}
	paths := []string{cmp.Or(m.Lib.Path, "src/lib.rs")}
	if binary != "" {
		folder := map[string]string{"bin": "src/bin/", "test": "tests/", "example": "examples/",
			"bench": "benches/"}[kind]
		paths = []string{folder + name + ".rs", folder + name + "/main.rs"}
		for _, declared := range map[string][]target{"bin": m.Bin, "test": m.Test, "example": m.Example,
			"bench": m.Bench}[kind] {
			if declared.Name == name && declared.Path != "" {
				paths = []string{declared.Path}
			}
		}
		if kind == "bin" {
			paths = append(paths, "src/main.rs")
		}
	}
	return r.firstFile(filepath.Dir(file.Path), paths...)
}

func (r *crates) firstFile(folder string, paths ...string) string {
	for _, path := range paths {
		if path = filepath.Join(folder, path); r.Project.Holds(path) && r.Project.IsFile(path) {
			return path
		}
	}
	return ""
}

// moduleFile is the file that holds a module. One that is not declared is made by a macro in the last file reached.
func (r *crates) moduleFile(file string, modules []string) string {
	folder := filepath.Dir(file)
	var inline *outline.Declaration
	for _, name := range modules[:min(len(modules), maxDepth)] {
		declared := outline.Of(r.Sources.File(file), parse).Named(inline.Child("::", name))
		i := slices.IndexFunc(declared, func(d *outline.Declaration) bool { return d.Group })
		switch {
		case i >= 0 && !declared[i].Open:
			inline, folder = declared[i], filepath.Join(folder, name)
		case i >= 0 && declared[i].Refers != nil:
			if inline == nil {
				folder = filepath.Dir(file)
			}
			file = r.firstFile(folder, declared[i].Refers[0])
			inline, folder = nil, filepath.Dir(file)
		default:
			next := r.firstFile(folder, name+".rs", name+"/mod.rs")
			if next == "" && i < 0 {
				return file
			}
			file, inline, folder = next, nil, filepath.Join(folder, name)
		}
	}
	return file
}
