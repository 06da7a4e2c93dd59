// Package e2e holds only tests. They compare placement, history and the store
// with what real pytest did, and run under the build tag e2e.
package e2e
