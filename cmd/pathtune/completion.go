package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addCompletion adds cobra's own command for completion scripts, with an example as every command has.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(pathtune completion bash)"
		}
	}
}

// asksForCompletions reports whether a shell made this call, to complete a word.
func asksForCompletions(args []string) bool {
	return slices.Contains(args, cobra.ShellCompRequestCmd) || slices.Contains(args, cobra.ShellCompNoDescRequestCmd)
}

// addFlagCompletions offers the values of the flags of a command and of those below it. Cobra then keeps each flag for good,
// and through it all that the command reads, so other calls do without.
func addFlagCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if value, isParsed := flag.Value.(interface{ completions() []string }); isParsed {
			offer := cobra.FixedCompletions(value.completions(), cobra.ShellCompDirectiveNoFileComp)
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, offer))
		}
	})
	for _, child := range cmd.Commands() {
		addFlagCompletions(child)
	}
}
