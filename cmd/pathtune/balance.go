package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

func balanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "balance INPUT",
		Short:   "Show which ranks and functions make the others wait, and what evening them out gains",
		Example: "  pathtune balance testdata/tachyon",
	}
	read, output := addScopedInput(cmd).read, addOutput(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		run, err := read()
		if err != nil {
			return err
		}
		balance, err := advisor.FindImbalance(run)
		if err != nil {
			return aboutInput(cmd, err)
		}
		return asInputError(report.Balance(output(), run, balance))
	}
	return cmd
}
