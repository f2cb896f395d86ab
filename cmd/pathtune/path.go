package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/taskgraph"
)

func pathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "path INPUT",
		Short:   "Show the critical path, slack and waiting",
		Example: "  pathtune path testdata/tachyon --whole-run",
	}
	read, output := addInput(cmd), addOutput(cmd)
	var by taskgraph.By
	addBy(cmd, &by)
	cmd.RunE = func(*cobra.Command, []string) error {
		run, err := read()
		if err != nil {
			return err
		}
		return asInputError(report.Path(output(), run, by, advisor.FindCriticalPath(run, by)))
	}
	return cmd
}
