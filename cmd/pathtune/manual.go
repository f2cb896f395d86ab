//go:build manual

package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// With this build tag the program only writes its man pages, into the folder that it is given.
// That keeps their libraries out of releases.
func init() {
	root := rootCommand()
	addCompletion(root)
	root.DisableAutoGenTag = true
	keepLines(root)

	header := &doc.GenManHeader{Section: "1", Source: "pathtune " + version(), Manual: "pathtune manual"}
	if err := doc.GenManTree(root, header, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// keepLines indents the tables of a description as far as Markdown needs, to leave them as they are.
func keepLines(cmd *cobra.Command) {
	withBlankLineBeforeTables := strings.ReplaceAll(cmd.Long, ":\n  ", ":\n\n  ")
	cmd.Long = strings.ReplaceAll(withBlankLineBeforeTables, "\n  ", "\n    ")
	for _, child := range cmd.Commands() {
		keepLines(child)
	}
}
