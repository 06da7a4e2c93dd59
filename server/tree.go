package server

import (
	"context"
	"sync"

	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

type treeParams struct {
	Parent      string
	Depth       int
	FailedFirst *bool
}

type treeAnswer struct {
	Nodes []*tree.Node `json:"nodes"`
}

// treeCache keeps the last tree, as a client asks for one level at a time.
// Only the places of cases depend on the text, so it outlasts edits.
type treeCache struct {
	sync.Mutex
	view    *view.View
	options tree.Options
	tree    *tree.Tree
}

// tree answers pytestReport/tree. A parent that a later run has removed has no children.
func (s *server) tree(params *treeParams) (any, error) {
	answer := treeAnswer{Nodes: []*tree.Node{}}
	if s.view == nil {
		return answer, nil
	}
	options := tree.Options{FailedFirst: s.view.Settings().FailedFirst}
	if params.FailedFirst != nil {
		options.FailedFirst = *params.FailedFirst
	}
	cache, lookup, spelling := s.trees, s.lookup(), s.uris.clone()
	v := s.view.On(lookup)
	return slowWork(func(ctx context.Context) (any, error) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		cache.Lock()
		defer cache.Unlock()
		// Building is not stopped: it is the short part, and the next request needs it too.
		if cache.view == nil || cache.view.Snapshot != v.Snapshot || cache.options != options {
			cache.view, cache.options, cache.tree = v, options, tree.Build(v, options)
		}
		cache.view.SetSources(lookup)
		err := cache.view.Run(ctx, func() error {
			if parent := cache.tree.Find(params.Parent); parent != nil || params.Parent == "" {
				answer.Nodes = cache.tree.Nodes(parent, max(params.Depth, 0))
			}
			respell(answer.Nodes, spelling)
			return nil
		})
		return answer, err
	}), nil
}

func respell(nodes []*tree.Node, spelling *uris) {
	for _, node := range nodes {
		if node.Location != nil {
			node.Location.Path = filePath(spelling.uri(node.Location.Path))
		}
		respell(node.Children, spelling)
	}
}
