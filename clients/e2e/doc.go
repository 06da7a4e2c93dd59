// Package e2e tests the shipped editor files in real editors, with real pytest.
// The Go tests, under the e2e tag, drive Neovim and Helix in tmux. The Node
// tests drive code-server in Chromium.
package e2e
