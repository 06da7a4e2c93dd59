package python

import (
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/disk"
)

// Outline lists a file's declarations and imports. The conftest.py files above it count as imports.
func (Language) Outline(file *source.File, root string) (outline locate.Outline) {
	var bases []string
	folder := filepath.Dir(file.Path)
	for ; disk.Within(root, folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		bases = append(bases, folder, filepath.Join(folder, "src"))
		outline.Imports = append(outline.Imports, []string{filepath.Join(folder, "conftest.py")})
	}
	var visit func(nodes []*pyoutline.Node, class *locate.Declaration)
	visit = func(nodes []*pyoutline.Node, class *locate.Declaration) {
		for _, node := range nodes {
			if node.Kind == pyoutline.Import {
				outline.Imports = append(outline.Imports, modulePaths(file.Path, bases, node.Module, ""))
				if node.Value != "" {
					outline.Imports = append(outline.Imports, modulePaths(file.Path, bases, node.Module, node.Value))
				}
			}
			isAlias := node.Value != "" && node.Value != node.Name
			if node.Kind == pyoutline.Call || node.Kind == pyoutline.Import && !isAlias {
				continue
			}
			declaration := &locate.Declaration{
				Name: node.Name, Class: class, IsClass: node.Kind == pyoutline.Class, First: node.FirstLine, Last: node.LastLine,
				Implicit: class != nil &&
					(strings.HasSuffix(node.Name, "__") || strings.HasPrefix(strings.ToLower(node.Name), "setup")),
			}
			if outline.Declarations = append(outline.Declarations, declaration); declaration.IsClass {
				visit(node.Children, declaration)
			}
		}
	}
	visit(Outline(file).Nodes, nil)
	return outline
}

// modulePaths lists where a module, or a member of it that is a module too, could be.
func modulePaths(importer string, bases []string, module, member string) (paths []string) {
	name := strings.TrimLeft(module, ".")
	if dots := len(module) - len(name); dots > 0 {
		bases = []string{filepath.Join(importer, strings.Repeat("../", dots))}
	}
	for _, base := range bases {
		path := filepath.Join(base, strings.ReplaceAll(name, ".", "/"), member)
		paths = append(paths, filepath.Join(path, "__init__.py"), path+".py")
	}
	return paths
}
