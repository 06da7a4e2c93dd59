package diagnose

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/process"
)

const (
	scratchPrefix = "pytest-report-lsp-diagnose-"
	scratchName   = scratchPrefix + "%d-%d-" // the id of the process that owns the folder, and when it made it
)

// Larger files are linked, and so are all once the copy has grown too large.
const maxCopiedFile, maxCopied = 64 << 20, 2 << 30

// scratch is a private folder with a copy of a project, in which experiments run.
type scratch struct {
	folder, project, copy string
	entries               []entry // parents first
}

type entry struct {
	path string      // within the project
	link string      // where it leads, if it is a link in the copy
	info fs.FileInfo // of the original
	made fs.FileInfo // of the copy, as it was made
}

// Sweep removes the folders that a killed diagnosis has left.
func Sweep() {
	names, _ := fs.Glob(os.DirFS(os.TempDir()), scratchPrefix+"*")
	for _, name := range names {
		var owner int
		var made int64
		_, err := fmt.Sscanf(name, scratchName, &owner, &made)
		if err == nil && !process.Alive(owner, time.Unix(made, 0)) {
			removeAll(filepath.Join(os.TempDir(), name))
		}
	}
}

// removeAll also removes folders that a test has made read-only.
func removeAll(path string) {
	if os.RemoveAll(path) != nil {
		_ = filepath.WalkDir(path, func(path string, e fs.DirEntry, _ error) error {
			if e != nil && e.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(path)
	}
}

// newScratch lists the project. The caller removes the folder, even after an error.
func newScratch(ctx context.Context, project string) (*scratch, error) {
	folder, err := os.MkdirTemp("", fmt.Sprintf(scratchName, os.Getpid(), clock.Now().Unix()))
	if err != nil {
		return &scratch{}, err
	}
	s := &scratch{folder: disk.Real(folder), project: project}
	s.copy = filepath.Join(s.folder, "copy", filepath.Base(project))
	room := int64(maxCopied)
	return s, filepath.WalkDir(project, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == project {
			return ctx.Err() // What we cannot read, the tests cannot either.
		}
		e := entry{path: strings.TrimPrefix(path, project+string(filepath.Separator))}
		if e.info, err = d.Info(); err != nil {
			return ctx.Err()
		}
		switch {
		case d.IsDir() && (checkout.Installed.Covers(d.Name()) || isEnvironment(path)):
			e.link, err = path, fs.SkipDir
		case d.IsDir() && (checkout.Dependencies.Covers(d.Name()) || path == s.folder):
			return fs.SkipDir
		case d.Type() == fs.ModeSymlink:
			e.link = s.inCopy(disk.Real(path))
		case d.IsDir():
		case !d.Type().IsRegular() || d.Name() == ".git":
			return nil
		case e.info.Size() > max(min(maxCopiedFile, room), disk.MaxSource):
			e.link = path
		default:
			room -= e.info.Size()
		}
		s.entries = append(s.entries, e)
		return err
	})
}

func isEnvironment(folder string) bool {
	holds := func(mark string) bool { return disk.Exists(filepath.Join(folder, mark)) }
	return slices.ContainsFunc(checkout.EnvironmentMarks, holds)
}

// inCopy gives a path in the project its place in the copy. Any other stays as it is.
func (s *scratch) inCopy(path string) string {
	if within, err := filepath.Rel(s.project, path); err == nil && filepath.IsLocal(within) {
		return filepath.Join(s.copy, within)
	}
	return path
}

// reset undoes whatever the last experiment did to the copy, but keeps what Python has compiled.
func (s *scratch) reset(ctx context.Context) error {
	made := make(map[string]fs.FileInfo, len(s.entries))
	for _, e := range s.entries {
		made[filepath.Join(s.copy, e.path)] = e.made
	}
	intact := map[string]bool{}
	_ = filepath.WalkDir(s.copy, func(path string, d fs.DirEntry, _ error) error {
		if path == s.copy {
			return nil
		}
		was := made[path]
		now, err := d.Info()
		intact[path] = err == nil && was != nil && was.Mode() == now.Mode() &&
			(d.IsDir() || was.Size() == now.Size() && was.ModTime().Equal(now.ModTime()))
		if !intact[path] && d.Name() != "__pycache__" {
			removeAll(path)
		}
		if !intact[path] && d.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	err := os.MkdirAll(s.copy, 0o700)
	for i := 0; i < len(s.entries) && err == nil && ctx.Err() == nil; i++ {
		if e, path := &s.entries[i], filepath.Join(s.copy, s.entries[i].path); !intact[path] {
			err = e.make(filepath.Join(s.project, e.path), path)
			e.made, _ = os.Lstat(path)
		}
	}
	return err
}

func (e *entry) make(from, to string) error {
	if e.link != "" {
		_ = os.Symlink(e.link, to) // Windows may refuse. The controls tell if that matters.
		return nil
	} else if e.info.IsDir() {
		return os.Mkdir(to, 0o700)
	}
	original, _, err := disk.Open(from)
	if err != nil {
		return nil // It has gone, or cannot be read.
	}
	defer func() { _ = original.Close() }()
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, original)
	return errors.Join(err, file.Close(), os.Chtimes(to, time.Time{}, e.info.ModTime()))
}

// write gives a file of the copy some content, or removes it. It follows no link out of the copy.
func (s *scratch) write(path, content string, exists bool) error {
	root, err := os.OpenRoot(s.copy)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	mode := fs.FileMode(0o600)
	if info, err := root.Lstat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := root.RemoveAll(path); err != nil || !exists {
		return err
	}
	// Python trusts compiled code by the size of its source, and its time in whole seconds.
	stamp := time.Unix(1e9+int64(xxhash.Sum64String(content)%5e8), 0)
	return errors.Join(root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, []byte(content), mode),
		root.Chtimes(path, stamp, stamp))
}
