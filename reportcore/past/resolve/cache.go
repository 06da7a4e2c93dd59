package resolve

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
)

// Cache is the tests that pytest's cache lists as failing, for a report that hides some failures and gives no classes.
type Cache struct {
	listed map[result.TestKey][]string // their scopes, by the key with AnyScope
	before map[result.TestKey]bool
}

// NewCache takes the listed tests, and says which of them were listed before the run.
func NewCache(listed []result.TestKey, listedBefore map[result.TestKey]bool) *Cache {
	c := &Cache{listed: map[result.TestKey][]string{}, before: listedBefore}
	for _, key := range listed {
		c.listed[key.Unscoped()] = append(c.listed[key.Unscoped()], key.Scope)
	}
	return c
}

// Listed resolves the node ids of pytest's cache.
func (r *Resolver) Listed(cache *result.Run) []result.TestKey {
	keys := r.Keys(cache)
	for i, key := range keys {
		// An id that ends in a class is that of its collection error.
		class := key.Name
		if key.Scope != "" {
			class = key.Scope + "::" + key.Name
		}
		file := r.Finder.File(r.Path(key))
		if outline := r.Finder.ClassesOf(file); outline != nil && outline.HasClass(file, class) {
			keys[i].Scope, keys[i].Name = class, result.CollectionError
		}
	}
	return numbered(keys)
}

// ifAgreeing returns nil for a cache that lacks one of a run's failures, and so is not that run's.
func (c *Cache) ifAgreeing(results Results) *Cache {
	for i := 0; c != nil && i < len(results.Keys); i++ {
		if key := results.Keys[i]; results.Outcomes[i].Failing() && key.File != "" && key.Name != result.CollectionError &&
			c.listed[key.Unscoped()] == nil {
			return nil
		}
	}
	return c
}

// classesOf lists the classes in which a name fails, and those of them in which it did not before.
func (c *Cache) classesOf(key result.TestKey) (listed, entered []string) {
	if c == nil {
		return nil, nil
	}
	listed = c.listed[key.Unscoped()]
	for _, key.Scope = range listed {
		if !c.before[key] {
			entered = append(entered, key.Scope)
		}
	}
	return listed, entered
}

// correctScopes gives a failure the class that the cache has it in, where the source shows no such test:
// one from a library's base class.
func (c *Cache) correctScopes(results *Results) {
	if c == nil {
		return
	}
	failures := map[result.TestKey][]int{}
	for i, key := range results.Keys {
		if results.Outcomes[i].Failing() && key.File != "" && key.Name != result.CollectionError {
			failures[key.Unscoped()] = append(failures[key.Unscoped()], i)
		}
	}
	var keys []result.TestKey
	for name, tests := range failures {
		scopes := c.listed[name]
		if len(tests) != len(scopes) || slices.ContainsFunc(tests,
			func(i int) bool { return results.Keys[i].Ambiguous() || slices.Contains(scopes, results.Keys[i].Scope) }) {
			continue
		}
		if keys == nil {
			keys = slices.Clone(results.Keys)
		}
		for n, i := range tests {
			keys[i].Scope, keys[i].Repeat = scopes[n], 0
			if len(tests) > 1 {
				results.Outcomes[i] |= result.Unsure
			}
		}
	}
	if keys != nil {
		results.TestList = result.NewTestList(keys)
	}
}

// addHiddenFailures fails the tests that the cache still lists, whatever the report says. A real pass or
// skip would have removed them: these had a failed subtest, or never ran under --setup-only.
func (c *Cache) addHiddenFailures(results Results) {
	for i := 0; c != nil && len(c.listed) > 0 && i < len(results.Keys); i++ {
		for _, scope := range c.listed[results.Keys[i].Unscoped()] {
			if scope == results.Keys[i].Scope && !results.Outcomes[i].Failing() {
				results.Outcomes[i] = result.Outcome(result.Failed) | result.FromCache
			}
		}
	}
}
