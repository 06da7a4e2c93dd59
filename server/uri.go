package server

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
)

// maxImpliedFolders bounds the projects that lone files bring in.
const maxImpliedFolders = 16

// uris converts between the editor's URIs and the paths in a snapshot, which
// have symbolic links in the workspace folder resolved.
type uris struct {
	folders   []folder
	implied   bool              // the editor named no folder, so they are the projects of its files
	spellings map[string]string // by path: the URI under which the editor opened it
}

type folder struct{ uri, spelt, real string }

func newURIs() uris { return uris{spellings: map[string]string{}} }

// clone is for work off the event loop.
func (u *uris) clone() *uris {
	return &uris{folders: slices.Clone(u.folders), implied: u.implied, spellings: maps.Clone(u.spellings)}
}

func (u *uris) addFolder(uri string) {
	u.removeFolder(uri)
	if spelt := filePath(uri); spelt != "" {
		u.folders = append(u.folders, folder{uri: uri, spelt: spelt, real: disk.Real(spelt)})
	}
}

func (u *uris) removeFolder(uri string) {
	u.folders = slices.DeleteFunc(u.folders, func(f folder) bool { return f.spelt == filePath(uri) })
}

// holder finds the innermost folder that holds a path in the editor's spelling, or nil.
func (u *uris) holder(path string) (holder *folder) {
	for i, folder := range u.folders {
		if disk.Within(folder.spelt, path) && (holder == nil || len(folder.spelt) > len(holder.spelt)) {
			holder = &u.folders[i]
		}
	}
	return holder
}

// path is empty for a URI that is not a file's.
func (u *uris) path(uri string) string {
	path := filePath(uri)
	if folder := u.holder(path); folder != nil && path != "" {
		return filepath.Join(folder.real, path[len(folder.spelt):])
	}
	if path == "" || slices.ContainsFunc(u.folders, func(f folder) bool { return disk.Within(f.real, path) }) {
		return path
	}
	return disk.Real(path)
}

// uri spells a path as the editor does.
func (u *uris) uri(path string) string {
	if uri, opened := u.spellings[path]; opened {
		return uri
	}
	for _, folder := range u.folders {
		if disk.Within(folder.real, path) {
			below := strings.TrimPrefix(filepath.ToSlash(path[len(folder.real):]), "/")
			return strings.TrimSuffix(folder.uri, "/") + (&url.URL{Path: "/" + below}).EscapedPath()
		}
	}
	return disk.URI(path)
}

// sameFile finds the known path that is another name for a file: in other
// letter case where that is ignored, or through a link inside the workspace.
func sameFile(path string, known []string) string {
	if slices.Contains(known, path) {
		return path
	}
	info, err := os.Stat(path)
	for _, other := range known {
		if err == nil && strings.EqualFold(filepath.Base(other), filepath.Base(path)) {
			if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
				return other
			}
		}
	}
	return path
}

func filePath(uri string) string {
	if path := pathOn(runtime.GOOS, uri); path != "" {
		return filepath.Clean(path)
	}
	return ""
}

// pathOn takes the system's name, so that tests anywhere cover all of them.
func pathOn(system, uri string) string {
	// url.Parse refuses the host "wsl%24", and ends a path at a "#" that an editor left unescaped.
	scheme, path, _ := strings.Cut(uri, ":")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if !strings.EqualFold(scheme, "file") || !strings.HasPrefix(path, "/") {
		return ""
	}
	if rest, hasHost := strings.CutPrefix(path, "//"); hasHost {
		if host, below, _ := strings.Cut(rest, "/"); host == "" || host == "localhost" {
			path = "/" + below
		} else if system != "windows" {
			return ""
		}
	}
	if system != "windows" {
		return path
	}
	// VS Code writes "c%3A", others "C:".
	if len(path) >= 3 && path[0] == '/' && path[2] == ':' {
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	return strings.ReplaceAll(path, "/", `\`)
}
