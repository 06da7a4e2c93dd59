package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Within reports whether the clean path is folder or lies below it.
func Within(folder, path string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// Real resolves the symbolic links in as much of path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Exists reports whether anything is at a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	_, err := Stat(path)
	return err == nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// FileName is a short, stable name for a file that is about a path, or any other text.
func FileName(subject string) string {
	sum := sha256.Sum256([]byte(subject))
	return hex.EncodeToString(sum[:12])
}

// URI is the file: URI of an absolute path.
func URI(path string) string { return URIOn(runtime.GOOS, path) }

// URIOn takes the system's name, so that tests anywhere cover all of them.
func URIOn(system, path string) string {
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
