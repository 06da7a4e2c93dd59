//go:build ignore

// Workload writes a project of 100,000 tests with its reports, for bench.mjs.
package main

import (
	"flag"
	"log"

	"pytest-report-lsp/cmd/bench/workload"
)

func main() {
	allFail := flag.Bool("all-fail", false, "every test fails")
	flag.Parse()
	if err := workload.New(flag.Arg(0), workload.Shape{Tests: 100_000, Builds: 3, AllFail: *allFail}).Write(); err != nil {
		log.Fatal(err)
	}
}
