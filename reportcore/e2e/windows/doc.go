// Package e2e tests the Windows build with real pytest, Node.js and cmd.exe. .ci/windows runs it under Wine.
package e2e
