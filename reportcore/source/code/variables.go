package code

import (
	"bytes"
	"context"
	"encoding/gob"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
	"pytest-report-lsp/reportcore/system/plain"
)

const variablesName = "code-variables"

// variables are the names that have been found, and the version that was last searched.
type variables struct {
	Version Version
	Names   []string
}

func (r *Reader) keptVariables() (kept variables) {
	_ = gob.NewDecoder(bytes.NewReader(r.keeper.Kept(variablesName))).Decode(&kept) // They can be found again.
	return kept
}

// Variables lists the environment variables that the project's programs may read. Once the code has been read,
// it searches the files that have changed since it last did. The Reader must have a keeper.
func (r *Reader) Variables(ctx context.Context) []string {
	kept := r.keptVariables()
	if r.version == 0 || r.version == kept.Version {
		return kept.Names
	}
	changes, known := r.Past().Changes(kept.Version, r.version)
	var files []string
	for _, change := range changes {
		files = append(files, change.Path)
	}
	if !known {
		files = slices.Collect(maps.Keys(r.index))
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return kindOf(file) != sourceFile || slices.Contains(settingsExtensions, path.Ext(file))
	})
	found := make([][]string, len(files))
	if parallel.Each(ctx, workers, len(files), func(buffer *[]byte, i int) {
		*buffer, _, _ = disk.ReadInto(*buffer, filepath.Join(r.project, files[i]), maxText)
		found[i] = variablesIn(disk.Text(*buffer))
	}) != nil {
		return kept.Names
	}
	names := append(slices.Concat(found...), kept.Names...)
	slices.Sort(names)
	kept = variables{r.version, slices.Compact(names)}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(kept) == nil {
		r.keeper.KeepAll(map[string][]byte{variablesName: data.Bytes()})
	}
	return kept.Names
}

var capitals = plain.Regexp(`\b[A-Z][A-Z0-9_]{1,63}\b`)

// variablesIn takes the words in capitals from each line that says "env", and from the next, where a long call goes on.
func variablesIn(text []byte) (names []string) {
	const longestLine = 500 // Longer ones are generated.
	saysEnv := func(text []byte) bool {
		return bytes.Contains(text, []byte("env")) || bytes.Contains(text, []byte("Env")) ||
			bytes.Contains(text, []byte("ENV"))
	}
	if !saysEnv(text) {
		return nil
	}
	var last []byte
	for line := range bytes.Lines(text) {
		if len(line) <= longestLine && (saysEnv(line) || saysEnv(last)) {
			names = append(names, capitals().FindAllString(string(line), -1)...)
		}
		last = line
	}
	return names
}
