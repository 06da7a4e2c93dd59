// Package lastfailed reads the node ids that pytest keeps of failing tests.
package lastfailed

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/result"
)

// Name is this format's name in output.
const Name = "pytest-cache"

var below = filepath.Join(".pytest_cache", "v", "cache", "lastfailed")

// In is the file's path for a rootdir.
func In(rootdir string) string { return filepath.Join(rootdir, below) }

// Read returns a failed case, with no message, for each node id.
func Read(data []byte) (*result.Run, error) {
	run := &result.Run{Format: Name, Naming: result.PytestPath}
	err := jx.DecodeBytes(disk.Text(data)).Obj(func(d *jx.Decoder, id string) error {
		run.Cases = append(run.Cases, caseOf(strings.ToValidUTF8(id, "\uFFFD")))
		return d.Skip()
	})
	if err != nil {
		return nil, fmt.Errorf("%w: not a JSON object", result.ErrNotReport)
	}
	return run, nil
}

func caseOf(id string) result.Case {
	file, rest, isTest := strings.Cut(id, "::")
	if !isTest {
		return result.Case{Suite: file, Name: result.CollectionError, Status: result.Error, Extra: &result.Extra{}}
	}
	rest = result.WithoutGroup(rest)
	class := ""
	if end := strings.LastIndex(result.Function(rest), "::"); end >= 0 {
		class, rest = rest[:end], rest[end+2:]
	}
	return result.Case{Suite: file, Name: rest, Status: result.Failed, Extra: &result.Extra{Class: class}}
}
