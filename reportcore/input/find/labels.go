package find

import "pytest-report-lsp/reportcore/system/plain"

// Labels names each report by its folder and file, and by more folders where two would read the same.
func Labels(paths []string) []string { return plain.PathEndings(paths, 2) }
