package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/pipeline"
)

// command is a cobra command that runs a request. Its flags fill in the request, or the call.
type command struct {
	*cobra.Command
	call pipeline.Call
}

func newCommand(request pipeline.Request, description *cobra.Command) *command {
	cmd := &command{Command: description}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		cmd.call.Command = cmd.CommandPath()
		cmd.call.Inputs = args
		cmd.call.Flags = typedFlags(cmd.Flags())
		cmd.call.Stdout = cmd.OutOrStdout()
		cmd.call.Stderr = cmd.ErrOrStderr()
		return cmd.call.Perform(cmd.Context(), request)
	}
	return cmd
}

// typedFlags returns the flags that the user has typed. What the help calls a flag's value tells whether that is a path.
func typedFlags(flags *pflag.FlagSet) pipeline.Flags {
	var typed pipeline.Flags
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isRepeatable := flag.Value.(pflag.SliceValue); isRepeatable {
			values = list.GetSlice()
		}
		valueName, _ := pflag.UnquoteUsage(flag)
		typed = append(typed, pipeline.Flag{
			Name:     flag.Name,
			Values:   values,
			IsSwitch: flag.NoOptDefVal != "",
			IsPath:   valueName == "FILE" || valueName == "DIR",
		})
	})
	return typed
}

// groupCommand makes a command that only chooses one of its children.
func groupCommand(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: children[0].Example, Args: cobra.NoArgs, DisableFlagsInUseLine: true}
	cmd.AddCommand(children...)
	cmd.RunE = func(*cobra.Command, []string) error {
		return fmt.Errorf("%s needs to know what, such as %s", cmd.Name(), children[0].Name())
	}
	return cmd
}

func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s needs one INPUT, a trace folder or a file, and got %d", cmd.Name(), len(args))
	}
	return nil
}

func atLeastOneInput(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return nil
	}
	return oneInput(cmd, args)
}

func beforeAndAfter(cmd *cobra.Command, args []string) error {
	if len(args) != 2 {
		return fmt.Errorf("%s needs two inputs, the runs before and after, and got %d", cmd.Name(), len(args))
	}
	return nil
}
