package main

import (
	"github.com/spf13/cobra"
)

func generateCommand() *cobra.Command {
	return groupCommand("generate KIND", "Make up an input of any size", append([]*cobra.Command{generateMPICommand(), generateOptSchedCommand(), generateFilesCommand()}, generateMoldableCommands()...)...)
}
