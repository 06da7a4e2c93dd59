package server

import (
	"sync"

	"pytest-report-lsp/reportcore/view"
)

type testsParams struct{ Since int }

type testsAnswer struct {
	Version int      `json:"version"`
	Whole   bool     `json:"whole"`
	Running bool     `json:"running"`
	Items   []item   `json:"items"`
	Removed []string `json:"removed"`
}

// sentItems are those of the last answer to pytestReport/tests.
type sentItems struct {
	sync.Mutex
	version int
	items   []item
	index   map[string]int
}

// tests answers pytestReport/tests. A client that has the last answer gets only what has changed since.
func (s *server) tests(params *testsParams) (any, error) {
	if s.view == nil {
		return testsAnswer{Whole: true, Items: []item{}, Removed: []string{}}, nil
	}
	sent, spelling := &s.sentItems, s.uris.clone()
	return s.reading(func(v *view.View) any {
		now := listItems(v, spelling)
		sent.Lock()
		defer sent.Unlock()
		whole := params.Since == 0 || params.Since != sent.version
		answer := testsAnswer{sent.version + 1, whole, v.IsRunning(), []item{}, []string{}}
		for _, it := range now.items {
			if i, known := sent.index[it.ID]; whole || !known || sent.items[i] != it {
				answer.Items = append(answer.Items, it)
			}
		}
		for _, it := range sent.items {
			if _, stays := now.index[it.ID]; !whole && !stays {
				answer.Removed = append(answer.Removed, it.ID)
			}
		}
		sent.version, sent.items, sent.index = answer.Version, now.items, now.index
		return answer
	})
}
