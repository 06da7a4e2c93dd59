package settings

import "sync"

const (
	reportsKey    = "reports"
	buildsKey     = "builds"
	oldReportsKey = "reportJsonPaths"
)

// key is one setting. Another name for a setting has no get.
type key struct {
	name string
	set  func(*Settings, value) bool
	get  func(*Settings) any
}

func (k key) shownAs() string {
	if k.name == oldReportsKey {
		return reportsKey
	}
	return k.name
}

// keys lists every setting, in the order in which one source's are applied.
var keys = sync.OnceValue(func() []key {
	return []key{
		{name: oldReportsKey, set: setReports(true)},
		{reportsKey, setReports(false), func(s *Settings) any { return s.Reports }},
		keyFor(buildsKey, listOf(value.reportOrRoot), func(s *Settings) *[]string { return &s.Builds }),
		keyFor("autoRefresh", value.boolean, func(s *Settings) *bool { return &s.AutoRefresh }),
		keyFor("showErrorSnippets", value.boolean, func(s *Settings) *bool { return &s.ShowErrorSnippets }),
		keyFor("maxErrorLength", count(100_000), func(s *Settings) *int { return &s.MaxErrorLength }),
		keyFor("history.enabled", value.boolean, func(s *Settings) *bool { return &s.History.Enabled }),
		keyFor("history.maxBuilds", count(10_000), func(s *Settings) *int { return &s.History.MaxBuilds }),
		keyFor("history.flakyFlips", count(10_000), func(s *Settings) *int { return &s.History.FlakyFlips }),
		keyFor("history.keepSource", value.boolean, func(s *Settings) *bool { return &s.History.KeepSource }),
		keyFor("history.carryFailures", value.boolean, func(s *Settings) *bool { return &s.History.CarryFailures }),
		keyFor("test_roots", listOf(value.testRoot), func(s *Settings) *[]TestRoot { return &s.TestRoots }),
		keyFor("pre_paths", listOf(value.shape), func(s *Settings) *[]Shape { return &s.PrePaths }),
		keyFor("test_suites", listOf(value.testSuite), func(s *Settings) *[]TestSuite { return &s.TestSuites }),
		keyFor("group_root_folders_by_category", value.boolean, func(s *Settings) *bool {
			return &s.GroupRootFoldersByCategory
		}),
		keyFor("failed_first", value.boolean, func(s *Settings) *bool { return &s.FailedFirst }),
	}
})

func keyFor[T any](name string, convert func(value) (T, bool), place func(*Settings) *T) key {
	set := func(s *Settings, v value) bool {
		converted, ok := convert(v)
		if ok {
			*place(s) = converted
		}
		return ok
	}
	return key{name, set, func(s *Settings) any { return *place(s) }}
}

func setReports(discoverIfMissing bool) func(*Settings, value) bool {
	return func(s *Settings, v value) bool {
		paths, ok := listOf(value.reportOrRoot)(v)
		if ok {
			s.Reports, s.DiscoverIfMissing = paths, discoverIfMissing && len(paths) > 0
		}
		return ok
	}
}
