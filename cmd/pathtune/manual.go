//go:build manual

package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// With this build tag the program only writes its man pages, into the folder that it is given. That keeps their libraries out of releases.
func init() {
	root := rootCommand()
	addCompletion(root)
	root.DisableAutoGenTag = true
	keepLines(root)
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "pathtune " + version(), Manual: "pathtune manual"}, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// keepLines indents the tables of a description as far as Markdown needs, to leave them as they are.
func keepLines(command *cobra.Command) {
	command.Long = strings.ReplaceAll(strings.ReplaceAll(command.Long, ":\n  ", ":\n\n  "), "\n  ", "\n    ")
	for _, child := range command.Commands() {
		keepLines(child)
	}
}
