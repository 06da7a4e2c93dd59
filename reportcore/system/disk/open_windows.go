package disk

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
)

// openShared lets others rename or delete the file meanwhile. os.Open does not,
// and pytest would fail as it moves a report that is being read to the archive.
func openShared(path string) (*os.File, error) { return openFor(syscall.GENERIC_READ, path) }

func openFor(access uint32, path string) (*os.File, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	// The last flag opens a folder too, which is then refused as on other systems.
	handle, err := syscall.CreateFile(name, access, share, nil, syscall.OPEN_EXISTING,
		syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// OpenFolder is os.Open, but others may rename or delete the folder meanwhile.
func OpenFolder(path string) (*os.File, error) {
	folder, err := openShared(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return folder, nil
}

// ReadDir is os.ReadDir by way of OpenFolder.
func ReadDir(path string) ([]fs.DirEntry, error) {
	folder, err := OpenFolder(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
