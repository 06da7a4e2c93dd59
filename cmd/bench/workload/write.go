package workload

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ReportDir is the folder that holds the project's reports.
func (p *Project) ReportDir() string { return filepath.Join(p.Root, "report") }

// ReportPath is the current report of a Plugin or JUnit project.
func (p *Project) ReportPath() string {
	if p.Shape.Format == Plugin {
		return filepath.Join(p.ReportDir(), "output.json")
	}
	return filepath.Join(p.ReportDir(), "junit.xml")
}

// archivePath is where the report goes that the given run displaces.
func (p *Project) archivePath(displacedBy int) string {
	return filepath.Join(p.ReportDir(), "archive", "output_"+stampOf(displacedBy)+".json")
}

// Write writes the sources, the archive and the current report, dated as if the runs had happened.
func (p *Project) Write() error {
	if err := p.WriteSources(); err != nil {
		return err
	}
	if p.Shape.Format == Plugin {
		if err := os.MkdirAll(filepath.Dir(p.archivePath(0)), 0o755); err != nil {
			return err
		}
		for number := range p.Shape.Builds - 1 {
			if err := writeFile(p.archivePath(number+1), p.Build(number).JSON(), startOf(number)); err != nil {
				return err
			}
		}
	}
	return p.Rewind()
}

// WriteSources writes the test files alone.
func (p *Project) WriteSources() error {
	for _, file := range p.Files {
		if err := writeFile(filepath.Join(p.Root, file.Path), []byte(file.Source), startOf(-1)); err != nil {
			return err
		}
	}
	return nil
}

// Rewind undoes the consecutive runs that were published since Write.
func (p *Project) Rewind() error {
	for number := p.Shape.Builds; ; number++ {
		err := os.Remove(p.archivePath(number))
		if errors.Is(err, fs.ErrNotExist) {
			return p.Latest().write(startOf(p.Shape.Builds - 1))
		}
		if err != nil {
			return err
		}
	}
}

// Publish does what the end of a run does: Rotate, then write the report in place.
func (b *Build) Publish() error {
	if err := b.Rotate(); err != nil {
		return err
	}
	return b.write(time.Time{})
}

// Rotate moves the current output.json, if any, to the archive, under this run's
// stamp as the plugin does. To write the report in a way of your own, follow it
// with JSON and ReportPath.
func (b *Build) Rotate() error {
	p := b.project
	if p.Shape.Format != Plugin {
		return nil
	}
	archived := p.archivePath(b.Number)
	if err := os.MkdirAll(filepath.Dir(archived), 0o755); err != nil {
		return err
	}
	if err := os.Rename(p.ReportPath(), archived); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b *Build) write(date time.Time) error {
	p := b.project
	switch p.Shape.Format {
	case Plugin:
		return writeFile(p.ReportPath(), b.JSON(), date)
	case JUnit:
		return writeFile(p.ReportPath(), b.JUnit(), date)
	}
	for f, file := range p.Files {
		if err := writeFile(filepath.Join(p.ReportDir(), "TEST-"+file.module()+".xml"), b.junit(f, f+1), date); err != nil {
			return err
		}
	}
	return nil
}

// writeFile leaves the file dated now when date is zero.
func writeFile(path string, data []byte, date time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o644); err != nil || date.IsZero() {
		return err
	}
	return os.Chtimes(path, date, date)
}
