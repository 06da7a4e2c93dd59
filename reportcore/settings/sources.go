package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

const (
	// Program is the product's name, and that of its folders.
	Program       = "pytest-report-lsp"
	editorSection = "pytestReport"
	// maxBrackets bounds nesting, which the parser of commented JSON does not.
	maxBrackets = 50_000
)

// oldSections belong to the two VS Code extensions whose settings carry over.
var oldSections = []string{"pytestHtmlReporter", "xml-tests-explorer"}

// clientKeys share the editor's section, but configure the VS Code client.
var clientKeys = []string{"trace", "trace.server", "server", "server.path", "serverPath", "testing"}

// editorLayer reads what the editor sent: our settings, and those it passes on
// from the old extensions.
func (l *loader) editorLayer(source string, raw []byte) (own layer, inherited []layer) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return layer{}, nil
	}
	fields := l.decode(source, raw, decodeJSON)
	nested := l.section(source, &fields, editorSection)
	passedOn := append(l.section(source, &fields, "inherited"), l.section(source, &nested, "inherited")...)
	if len(nested) > 0 {
		// Tables beside our section are those of other servers.
		fields = slices.DeleteFunc(fields, func(f field) bool {
			_, isTable := f.value.(map[string]any)
			return isTable && fold(f.name) != "history"
		})
	}
	own = layer{source: source, fields: withoutClientKeys(append(fields, nested...))}
	return own, l.oldLayers("VS Code user settings", &passedOn)
}

func withoutClientKeys(fields table) table {
	for _, name := range clientKeys {
		fields.take(name)
	}
	return fields
}

func (l *loader) oldLayers(source string, fields *table) (layers []layer) {
	for _, name := range oldSections {
		layers = append(layers, layer{source: source, prefix: name + ".", fields: l.section(source, fields, name)})
	}
	return layers
}

// fileLayers reads the settings files, weakest first.
func (l *loader) fileLayers() []layer {
	top := checkout.OuterRootOf(l.folder)
	layers := by(theProjectsEditorFile, downFrom(top, l.folder, l.editorFile)...)
	if folder := userFolder(); folder != "" {
		layers = append(layers, by(theUser, l.ownFile(filepath.Join(folder, Program, "config.toml")))...)
	}
	return append(layers, by(theProject, downFrom(top, l.folder, l.projectFiles)...)...)
}

// downFrom reads a folder's files, after the history settings of the folders above it. A project has one history.
func downFrom(top, folder string, read func(folder string) []layer) (layers []layer) {
	if folder = filepath.Clean(folder); folder != top {
		layers = downFrom(top, filepath.Dir(folder), read)
	}
	for i := range layers {
		layers[i].fields = slices.DeleteFunc(layers[i].fields, func(f field) bool {
			return !strings.HasPrefix(fold(f.name)+".", "history.")
		})
	}
	return append(layers, read(folder)...)
}

func (l *loader) editorFile(folder string) []layer {
	sections := append([]string{editorSection}, oldSections...)
	source, fields := l.sharedFile(filepath.Join(folder, ".vscode", "settings.json"), decodeJSON, sections, "")
	layers := l.oldLayers(source, &fields)
	own := withoutClientKeys(l.section(source, &fields, editorSection))
	return append(layers, layer{source: source, prefix: editorSection + ".", fields: own})
}

func (l *loader) projectFiles(folder string) []layer {
	source, fields := l.sharedFile(filepath.Join(folder, "pyproject.toml"), decodeTOML, []string{Program}, "tool.")
	shared := layer{source: source, fields: l.toolSection(source, &fields)}
	return []layer{shared, l.ownFile(filepath.Join(folder, Program+".toml"))}
}

func (l *loader) toolSection(source string, fields *table) table {
	tools := l.section(source, fields, "tool")
	return l.section(source, &tools, Program)
}

// userFolder is the user's configuration folder, or "" if there is none.
func userFolder() string {
	if folder := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(folder) {
		return folder
	}
	folder, _ := os.UserConfigDir()
	return folder
}

// ownFile reads a TOML file that holds our settings alone. They may have been
// pasted there with their heading.
func (l *loader) ownFile(path string) layer {
	source := l.relative(path)
	text, err := l.read(path)
	if err != nil {
		if !disk.IsMissing(err) {
			l.refuse(source, err)
		}
		return layer{}
	}
	fields := l.decode(source, text, decodeTOML)
	headed := slices.Concat(l.toolSection(source, &fields),
		l.section(source, &fields, Program), l.section(source, &fields, editorSection))
	return layer{source: source, fields: append(fields, headed...)}
}

// sharedFile reads a workspace file that other tools use too. It is parsed only
// if it mentions one of our sections, and its faults are ours only if it does
// so under their parent: a dependency can have the same name.
func (l *loader) sharedFile(path string, decode decoder, sections []string, parent string) (string, table) {
	source := l.relative(path)
	text, err := l.read(path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, disk.ErrTooLarge) {
		l.refuse(source, err)
	}
	folded := strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(fold(string(text)))
	mentions := func(parent string) bool {
		return slices.ContainsFunc(sections, func(section string) bool {
			return strings.Contains(folded, parent+fold(section))
		})
	}
	if !mentions("") {
		return source, nil
	}
	data, err := decode(text)
	if err != nil && mentions(parent) {
		l.refuse(source, err)
	}
	fields, _ := asTable(data)
	return source, fields
}

func (l *loader) read(path string) ([]byte, error) {
	l.Files = append(l.Files, path)
	data, _, err := disk.Read(path, disk.MaxSource)
	return disk.Text(data), err
}

func (l *loader) refuse(source string, cause error) {
	l.report(cause.Error()+source, fmt.Sprintf("%s: its settings are not used: %v", source, cause))
}

// report records a problem, unless another source had the same one.
func (l *loader) report(identity, problem string) {
	if !l.reported[identity] {
		l.reported[identity] = true
		l.Problems = append(l.Problems, result.Line(problem))
	}
}

type decoder func(text []byte) (any, error)

func (l *loader) decode(source string, text []byte, decode decoder) table {
	data, err := decode(text)
	if err != nil {
		l.refuse(source, err)
		return nil
	}
	fields, _ := value{loader: l, source: source, key: "the settings", data: data}.table()
	return fields
}

// decodeJSON accepts comments and trailing commas, as VS Code does.
func decodeJSON(text []byte) (data any, err error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("more than %d lists and tables", maxBrackets)
	}
	// The copy is changed in place, and the newline ends a last comment.
	if text, err = hujson.Standardize(slices.Concat(text, []byte("\n"))); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	err = json.Unmarshal(text, &data)
	return data, err
}

func decodeTOML(text []byte) (any, error) {
	var data map[string]any
	err := toml.Unmarshal(text, &data)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(syntax.Error(), "toml: "))
	}
	return data, err
}
