package server

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/disk"
)

// uris converts between the editor's URIs and the paths in a snapshot, which
// have symbolic links in the workspace folder resolved.
type uris struct {
	folders   []folder
	spellings map[string]string // by path: the URI under which the editor opened it
}

type folder struct{ uri, spelt, real string }

func newURIs() uris { return uris{spellings: map[string]string{}} }

func (u *uris) addFolder(uri string) {
	if spelt := filePath(uri); spelt != "" {
		u.folders = append(u.folders, folder{uri: uri, spelt: spelt, real: disk.Real(spelt)})
	}
}

func (u *uris) removeFolder(uri string) {
	u.folders = slices.DeleteFunc(u.folders, func(f folder) bool { return f.spelt == filePath(uri) })
}

// path is empty for a URI that is not a file's.
func (u *uris) path(uri string) string {
	path := filePath(uri)
	if path == "" {
		return ""
	}
	for _, folder := range u.folders {
		for _, base := range []string{folder.spelt, folder.real} {
			if disk.Within(base, path) {
				return filepath.Join(folder.real, path[len(base):])
			}
		}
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
	return fileURI(path)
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

func fileURI(path string) string { return uriOn(runtime.GOOS, path) }

// pathOn takes the system's name, so that tests anywhere cover all of them.
func pathOn(system, uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	path := parsed.Path
	if parsed.Host != "" && parsed.Host != "localhost" {
		path = "//" + parsed.Host + path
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

func uriOn(system, path string) string {
	uri := url.URL{Scheme: "file", Path: path}
	if system == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		if share, isUNC := strings.CutPrefix(path, "//"); isUNC {
			uri.Host, path, _ = strings.Cut(share, "/")
		}
		uri.Path = "/" + path
	}
	return uri.String()
}
