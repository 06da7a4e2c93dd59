package runner

import "os"

// A console's signals reach every process in it.

func (c *child) leadGroup()     {}
func (c *child) pass(os.Signal) {}
