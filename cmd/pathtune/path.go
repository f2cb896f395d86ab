package main

import (
	"cmp"
	"math"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

func pathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "path INPUT",
		Short: "Show the critical path, slack and waiting",
		Example: `  pathtune path testdata/tachyon --whole-run
  pathtune path testdata/detour.json --outside-edges`,
	}
	read, output := addScopedInput(cmd).read, addOutput(cmd)
	var options advisor.PathOptions
	addBy(cmd, &options.By)
	listsEdges := cmd.Flags().Bool("outside-edges", false, "list the other ways between the path's tasks, the tightest first")
	var maxEdges int
	addFlag(cmd, &maxEdges, flagSpec{"max-edges", "N|all", "20", "how many outside edges to list"}, parseCountOrAll, "all")
	cmd.RunE = func(*cobra.Command, []string) error {
		if *listsEdges || cmd.Flags().Changed("max-edges") {
			options.OutsideEdges = cmp.Or(maxEdges, math.MaxInt)
		}
		run, err := read()
		if err != nil {
			return err
		}
		return asInputError(report.Path(output(), run, options.By, advisor.FindCriticalPath(run, options)))
	}
	return cmd
}
