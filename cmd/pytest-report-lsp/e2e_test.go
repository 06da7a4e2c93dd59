//go:build e2e

package main

import "testing"

// TestScriptsWithRealTools needs Neovim, g++ and CppUnit.
func TestScriptsWithRealTools(t *testing.T) { runScripts(t, "testdata/e2e") }
