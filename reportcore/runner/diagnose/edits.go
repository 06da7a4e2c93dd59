package diagnose

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/verdict/blame"
)

// changedFile is a file as it was at the last pass, and as it is.
type changedFile struct {
	path            string   // within the project, with slashes
	before, after   []string // lines, with their endings
	existed, exists bool
	// shown is set for a text that the store keeps, which is not one that may hold secrets.
	shown bool
}

type hunk struct {
	file *changedFile
	lcs.Diff
}

// edits are all that has changed since the last pass.
type edits struct {
	files []*changedFile
	hunks []hunk // the likeliest first
	// gap says why undoing them all does not give the code of the last pass. It is empty if it does.
	gap string
}

var compiled = strings.Fields(".c .h .cc .cpp .cxx .hpp .pyx .pxd .rs .cu .f90")

func editsSince(ctx context.Context, past reportcore.Past, passed *timeline.Run) (e edits) {
	if passed == nil {
		return edits{gap: "No pass of it is on record, so there is no earlier code to try."}
	}
	changes, known := past.Code.Past().Changes(passed.Code.Version, past.Now)
	if !known {
		return edits{gap: "The code of its last pass is not known."}
	}
	for _, change := range changes {
		path := filepath.Join(past.Root, change.Path)
		before, isKept := past.Code.Text(change.Before)
		isKept = isKept && (change.Before == 0 || isText(before, change.Before))
		found := isKept
		if !found {
			before, found = committedText(ctx, past.Root, passed.Commit, change)
		}
		after, _, err := disk.Read(path, code.MaxFileBytes)
		if info, _ := os.Lstat(path); !found || info != nil && (err != nil || !info.Mode().IsRegular()) {
			e.gap = "What " + change.Path + " held at its last pass is not kept, so that change was not tried."
			continue
		} else if slices.Contains(compiled, filepath.Ext(path)) {
			e.gap = change.Path + " has changed, and experiments compile nothing."
		}
		file := &changedFile{path: change.Path, existed: change.Before != 0, exists: err == nil}
		file.before, file.after = slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(string(after)))
		_, isKeptNow := past.Code.Text(change.After)
		file.shown = isKept && isKeptNow
		diffs := []lcs.Diff{{End: len(file.before), ReplEnd: len(file.after)}}
		if file.existed && file.exists && !strings.Contains(before, "\x00") {
			diffs = source.DiffLines(file.before, file.after)
		}
		e.files = append(e.files, file)
		for _, diff := range diffs {
			e.hunks = append(e.hunks, hunk{file, diff})
		}
	}
	return e
}

func isText(text string, digest code.Digest) bool {
	return code.Digest(xxhash.Sum64String(text)) == digest
}

// committedText looks in git for what a file held, and takes it only if it is exactly that.
func committedText(ctx context.Context, root, commit string, change code.Change) (text string, found bool) {
	for _, revision := range slices.Compact([]string{commit, "HEAD", ""}) {
		text := checkout.Committed(ctx, root, revision, change.Path)
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if isText(text, change.Before) {
				return text, true
			}
		}
	}
	return "", false
}

// rank puts the hunks in blame's order. That may be of earlier code, so those that it lacks go last.
func (e *edits) rank(root string, ranking *blame.Breakage) {
	if ranking == nil {
		return
	}
	places := map[hunk]int{}
	for _, h := range e.hunks {
		path := filepath.Join(root, h.file.path)
		places[h] = slices.IndexFunc(ranking.Hunks, func(known *blame.Hunk) bool {
			return known.Path == path && (known.After == nil || known.First <= h.ReplEnd && h.ReplStart <= known.End)
		})
	}
	slices.SortStableFunc(e.hunks, func(a, b hunk) int { return cmp.Compare(uint(places[a]), uint(places[b])) })
}

// apply writes each changed file into the copy, with some hunks undone.
func (e *edits) apply(s *scratch, undone []int) error {
	byFile := map[*changedFile][]hunk{}
	for _, index := range undone {
		byFile[e.hunks[index].file] = append(byFile[e.hunks[index].file], e.hunks[index])
	}
	for _, file := range e.files {
		lines, exists := slices.Clone(file.after), file.exists
		slices.SortFunc(byFile[file], func(a, b hunk) int { return b.ReplStart - a.ReplStart })
		for _, h := range byFile[file] {
			lines, exists = slices.Replace(lines, h.ReplStart, h.ReplEnd, file.before[h.Start:h.End]...), file.existed
		}
		if err := s.write(filepath.FromSlash(file.path), strings.Join(lines, ""), exists); err != nil {
			return err
		}
	}
	return nil
}

// importedElsewhere finds a changed file among the modules that were loaded from outside the copy.
func (e *edits) importedElsewhere(root string, modules []string) (path string) {
	for _, file := range e.files {
		stem, isPython := strings.CutSuffix(file.path, ".py")
		stem = "/" + strings.TrimSuffix(stem, "/__init__")
		for _, module := range modules {
			folder, fits := strings.CutSuffix(stem, "/"+strings.ReplaceAll(module, ".", "/"))
			if isPython && fits && !disk.IsFile(filepath.Join(root, folder, "__init__.py")) {
				return file.path
			}
		}
	}
	return ""
}

func (h hunk) change() witness.Change {
	change := witness.Change{File: h.file.path}
	if len(h.file.after) > 0 {
		change.Line = min(h.ReplStart+1, len(h.file.after))
	}
	for i, lines := range [][]string{h.file.before[h.Start:h.End], h.file.after[h.ReplStart:h.ReplEnd]} {
		for _, line := range lines {
			if h.file.shown {
				change.Diff += "-+"[i:i+1] + strings.TrimRight(line, "\r\n") + "\n"
			}
		}
	}
	return change
}
