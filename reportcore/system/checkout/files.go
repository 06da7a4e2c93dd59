package checkout

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
)

// ForeignRules are the entries that show ignore rules which git does not know.
var ForeignRules = []string{".hg", ".hgignore", ".jj", ".svn"}

// Files is what git takes for a checkout's own: what it tracks, and what it does not ignore.
// Paths start at the checkout's top, and have slashes.
type Files struct {
	top   string
	paths map[string]bool
}

// AskGit lists a checkout, or a folder that is in none. A checkout inside it is listed as one path.
func AskGit(ctx context.Context, folder string) (*Files, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	for _, name := range slices.Concat(folderNames[:ToolData+1]...) {
		args = append(args, "--exclude="+name+"/")
	}
	output, err := git(ctx, folder, "", args...)
	if err != nil {
		return nil, err
	}
	files := &Files{top: folder, paths: make(map[string]bool, strings.Count(output, "\x00"))}
	for file := range strings.SplitSeq(foldCase(output), "\x00") {
		for file = path.Clean(file); file != "." && !files.paths[file]; file = path.Dir(file) {
			files.paths[file] = true
		}
	}
	return files, nil
}

// Has reports whether git listed a file, or anything in a folder.
func (f *Files) Has(path string) bool { return f.paths[foldCase(path)] }

// Ignored says which of some folders git ignores. Has cannot tell those from empty ones.
func (f *Files) Ignored(ctx context.Context, folders []string) map[string]bool {
	// With "./", a name that starts with a colon is still a name.
	input := "./" + strings.Join(folders, "\x00./") + "\x00"
	output, _ := git(ctx, f.top, input, "check-ignore", "-z", "--stdin", "--no-index")
	ignored := map[string]bool{}
	for folder := range strings.SplitSeq(output, "\x00") {
		ignored[strings.TrimPrefix(folder, "./")] = true
	}
	return ignored
}

// foldCase is for the systems where git may spell a name in another case than the disk does.
func foldCase(text string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(text)
	}
	return text
}
