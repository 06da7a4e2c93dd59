// Command pytest-report-lsp shows test reports in editors and terminals.
package main

import (
	"os"

	"pytest-report-lsp/server"
)

func main() { os.Exit(server.Serve(server.Options{Version: "dev"})) }
