package store

// FirstSpelling gives a path as it was spelt when the project was first stored. The store may be nil.
func (s *Store) FirstSpelling(path string) string { return path }

// CurrentSpelling undoes FirstSpelling.
func (s *Store) CurrentSpelling(path string) string { return path }
