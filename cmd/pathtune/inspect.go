package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect INPUT",
		Short:   "Show what was read, and what was wrong with it",
		Example: "  pathtune inspect testdata/tachyon",
	}
	read, output := addInput(cmd), addOutput(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		run, err := read()
		if err != nil {
			return err
		}
		return asInputError(report.Inspection(output(), run, run.Graph.Makespan(), advisor.FindHeadroom(run)))
	}
	return cmd
}
