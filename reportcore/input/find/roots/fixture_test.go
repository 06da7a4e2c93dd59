package roots

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/settings"
)

// junit is a report with a case for each word. A word that ends in ! fails, and in ? is skipped.
func junit(words string) string {
	text := `<testsuite name="s">`
	for word := range strings.FieldsSeq(words) {
		outcome := map[byte]string{'!': "<failure>boom</failure>", '?': "<skipped/>"}[word[len(word)-1]]
		text += `<testcase name="` + strings.TrimRight(word, "!?") + `">` + outcome + `</testcase>`
	}
	return text + "</testsuite>"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
}

// folderWith makes a folder with a passing report at each path.
func folderWith(t testing.TB, paths ...string) string {
	dir := t.TempDir()
	for _, path := range paths {
		write(t, dir, path, junit("a"))
	}
	return dir
}

// plan takes roots as "path" or "name=path", below dir.
func plan(s settings.Settings, dir string, roots ...string) []Root {
	for _, root := range roots {
		name, path, named := strings.Cut(root, "=")
		if !named {
			name, path = "", root
		}
		s.TestRoots = append(s.TestRoots, settings.TestRoot{Name: name, Path: filepath.Join(dir, path)})
	}
	return Plan(s, dir)
}

func shaped(shapes ...settings.Shape) settings.Settings { return settings.Settings{PrePaths: shapes} }

func shapeOf(category, name string, plain ...string) settings.Shape {
	s := settings.Shape{Category: category, ShowCategory: true, Name: name}
	for _, path := range plain {
		s.PrePaths = append(s.PrePaths, settings.PrePath{Path: path, Plain: true})
	}
	return s
}

func list(t testing.TB, r Root) []File {
	t.Helper()
	files, err := r.Files(t.Context())
	must(t, err)
	return files
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// labels marks a grouped root with its category, as "category: label".
func labels(roots []Root) (lines []string) {
	for _, r := range roots {
		if r.Grouped {
			r.Label = r.Category + ": " + r.Label
		}
		lines = append(lines, r.Label)
	}
	return lines
}

// positions gives each report as "folder|pre path|suite|file".
func positions(files []File) (lines []string) {
	for _, r := range files {
		lines = append(lines, strings.Join([]string{r.Folder.Label, r.PrePath.Label, r.Suite, r.Label}, "|"))
	}
	return lines
}
