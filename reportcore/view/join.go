package view

// Join puts a separator between the parts that are not empty.
func Join(separator string, parts ...string) string { return join(separator, parts...) }
