// Package lastfailed reads the node ids that pytest keeps of failing tests.
package lastfailed

import (
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// Name is this format's name in output.
const Name = "pytest-cache"

// Read returns a failed case, with no message, for each node id: the keys of
// lastfailed, or the items of nodeids beside it.
func Read(data []byte) (*result.Run, error) {
	run := &result.Run{Format: Name, Naming: result.PytestPath}
	add := func(id string) { run.Cases = append(run.Cases, caseOf(strings.ToValidUTF8(id, "\uFFFD"))) }
	var err error
	if decoder := jx.DecodeBytes(disk.Text(data)); decoder.Next() == jx.Array {
		err = decoder.Arr(func(d *jx.Decoder) error {
			id, err := d.Str()
			add(id)
			return err
		})
	} else {
		err = decoder.Obj(func(d *jx.Decoder, id string) error {
			add(id)
			return d.Skip()
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%w: not a JSON object or list", result.ErrNotReport)
	}
	return run, nil
}

func caseOf(id string) result.Case {
	if !strings.Contains(id, "::") {
		return result.Case{Suite: id, Name: result.CollectionError, Status: result.Error, Extra: &result.Extra{}}
	}
	c := result.CaseOfNode(id)
	c.Status, c.Extra = result.Failed, new(c.More())
	return c
}
