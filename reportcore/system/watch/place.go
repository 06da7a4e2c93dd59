package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// place is where a folder is watched from: itself, or its nearest existing ancestor.
type place struct {
	at   string
	real string // at, without symbolic links: the system has one watch for all spellings
	info fs.FileInfo
	next string // the first missing step from at to the folder
	// dangling is set when next is a link. No event tells when its target appears.
	dangling bool
}

// locate returns the zero place when not even the folder's volume exists.
func locate(folder string) place {
	var found place
	for at := range upwards(folder) {
		if info, err := os.Stat(at); err == nil && info.IsDir() {
			found.at, found.real, found.info = at, at, info
			if resolved, err := filepath.EvalSymlinks(at); err == nil {
				found.real = resolved
			}
			break
		}
		_, err := os.Readlink(at)
		found.next, found.dangling = at, err == nil
	}
	return found
}

// locator locates many folders at one moment. It is quick for a folder that comes after its parent.
type locator map[string]place

func (l locator) locate(folder string) (found place) {
	// On Windows a real path also has its own spelling of each name.
	if parent := l[filepath.Dir(folder)]; parent.at == filepath.Dir(folder) && runtime.GOOS != "windows" {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			found = place{at: folder, real: filepath.Join(parent.real, filepath.Base(folder)), info: info}
		}
	}
	if found.at == "" {
		found = locate(folder)
	}
	l[folder] = found
	return found
}

func (p place) same(other place) bool {
	return p.at == other.at && p.real == other.real && p.dangling == other.dangling &&
		(p.at == "" || os.SameFile(p.info, other.info))
}

// upwards yields a path and then each of its ancestors.
func upwards(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := path; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// below reports whether path is one of the folders or lies below one.
func below(folders map[string]bool, path string) bool {
	if len(folders) == 0 {
		return false
	}
	for at := range upwards(path) {
		if folders[at] {
			return true
		}
	}
	return false
}
