package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func generateCommand() *cobra.Command {
	return groupCommand("generate KIND", "Make up an input of any size", append([]*cobra.Command{generateMPICommand(), generateOptSchedCommand(), generateFilesCommand()}, generateMoldableCommands()...)...)
}

// groupCommand makes a command that only chooses one of its children.
func groupCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: children[0].Example, Args: cobra.NoArgs}
	cmd.AddCommand(children...)
	cmd.RunE = func(*cobra.Command, []string) error {
		return fmt.Errorf("%s needs to know what, such as %s", cmd.Name(), children[0].Name())
	}
	return cmd
}
