//go:build unix

package runner

func (c *child) quoteBatchFile() {}
