package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("flagsByTopic", flagsByTopic)
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// addHelp has every command's help say first what it does, and list its flags by topic.
func addHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "flagsByTopic .", 1))
	var introduce func(*cobra.Command)
	introduce = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			command.Long = strings.TrimSpace(command.Short + ".\n\n" + command.Long)
			introduce(command)
		}
	}
	introduce(root)
}

// topics come after a command's own flags, if it reads a run.
var topics = []struct {
	title string
	flags []string
}{
	{"Effort, and other ways to choose", []string{"effort", "budget", "goal", "malus", "method", "iterate", "ties", "solver"}},
	{"Part of the run", scopeFlags},
	{"Other processors", []string{"reschedule", "processors", "platform", "seed", "stage", "bandwidth"}},
	{"Time models", modelFlagNames},
	{"EMTS", evolutionFlagNames},
	{"Placing ranks", rankFlagNames},
	{"Reading the input", []string{"input-format", "dag", "whole-run", "strict", "farm", "eager-limit"}},
}

// shownAs gives a flag's value another name in the help.
type shownAs struct {
	pflag.Value
	kind string
}

func (s shownAs) Type() string { return s.kind }

func flagsByTopic(cmd *cobra.Command) string {
	const width = 120
	sets := make([]pflag.FlagSet, 1+len(topics))
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		shown, topic := *flag, 0
		switch flag.Value.Type() {
		case "int", "uint64":
			shown.Value = shownAs{flag.Value, "N"}
		case "intSlice", "float64Slice":
			shown.Value, shown.DefValue = shownAs{flag.Value, "N,..."}, ""
		}
		for i, t := range topics {
			// export has a --to of its own, and what schedule is given is its main matter.
			isOwn := flag.Name == "to" && cmd.Flag("from") == nil || cmd.Name() == "schedule" && slices.Contains(t.flags, "processors")
			if slices.Contains(t.flags, flag.Name) && cmd.Flag("input-format") != nil && !isOwn {
				topic = 1 + i
			}
		}
		sets[topic].AddFlag(&shown)
	})
	text := sets[0].FlagUsagesWrapped(width)
	for i, t := range topics {
		if sets[1+i].HasFlags() {
			text += fmt.Sprintf("\n%s:\n%s", t.title, sets[1+i].FlagUsagesWrapped(width))
		}
	}
	return text
}

func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Example = "  source <(pathtune completion bash)"
		}
	}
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
