package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/page"
)

func newExport() *cobra.Command {
	command := &cobra.Command{
		Use: "export -o FILE", Short: "Write the detailed report, as HTML or Markdown",
		Example: `  pytest-report-lsp export -o tests.html
  pytest-report-lsp export junit.xml -o tests.md`,
	}
	output := command.Flags().StringP("output", "o", "", "the `FILE` to write, ending in .html or .md")
	node := command.Flags().String("node", "", "cover only the tree node with this `ID`, from tree --format json")
	_ = command.MarkFlagRequired("output")
	_ = command.MarkFlagFilename("output", "html", "md")
	var render func(*view.View, string) (write func(io.Writer) error, err error)
	command.PreRunE = func(*cobra.Command, []string) error {
		switch strings.ToLower(filepath.Ext(*output)) {
		case ".html", ".htm":
			render = page.HTML
		case ".md", ".markdown":
			render = markdown
		default:
			return fmt.Errorf("%s: the name must end in .html or .md", *output)
		}
		return nil
	}
	return reading{explores: true, do: func(s *session) error {
		write, err := render(s.view, *node)
		if err != nil {
			return err
		}
		file, err := os.Create(*output)
		if err == nil {
			err = cmp.Or(write(file), file.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", *output, disk.Cause(err))
		}
		s.out.Say("Wrote " + *output + ". It holds error text and quoted source, so look it over before you share it.")
		return nil
	}}.attach(command)
}

func markdown(v *view.View, node string) (func(io.Writer) error, error) {
	text, err := page.Markdown(v, node)
	return func(to io.Writer) error {
		_, err := to.Write(text)
		return err
	}, err
}
