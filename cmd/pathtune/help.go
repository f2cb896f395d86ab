package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/pipeline"
)

func init() {
	cobra.EnableCommandSorting = false // The help lists commands in the order in which they are used.
	cobra.AddTemplateFunc("flagsByTopic", flagsByTopic)
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// addHelp has every command's help say first what it does, and list its flags by topic.
func addHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "flagsByTopic .", 1))
	putShortBeforeLong(root)
}

func putShortBeforeLong(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		cmd.Long = strings.TrimSpace(cmd.Short + ".\n\n" + cmd.Long)
		putShortBeforeLong(cmd)
	}
}

// topic is a heading in the help of the commands that read a run, which have too many flags for one list.
type topic struct {
	title string
	flags []string
}

const platformTitle = "Other processors"

// topics come after a command's own flags.
var topics = []topic{
	{
		title: "Effort, and other ways to choose",
		flags: []string{"effort", "budget", "goal", "malus", "method", "iterate", "ties", "solver"},
	},
	{title: "Part of the run", flags: pipeline.ScopeFlags},
	{title: platformTitle, flags: []string{"reschedule", "processors", "platform", "seed", "stage", "bandwidth"}},
	{title: "Time models", flags: pipeline.TimeModelFlags},
	{title: "EMTS", flags: pipeline.EvolutionFlags},
	{title: "Placing ranks", flags: pipeline.RankFlags},
	{title: "Reading the input", flags: []string{"input-format", "dag", "with-cached", "whole-run", "strict", "farm", "eager-limit"}},
}

// titleOf returns that of a flag's topic, or "" for one of the command's own flags.
func titleOf(cmd *cobra.Command, flag string) string {
	readsRun := cmd.Flag("input-format") != nil
	index := slices.IndexFunc(topics, func(t topic) bool { return slices.Contains(t.flags, flag) })
	switch {
	case !readsRun || index < 0:
		return ""
	case cmd.Name() == "export" && flag == "to": // There it is a format, and not the end of a phase.
		return ""
	case cmd.Name() == "schedule" && topics[index].title == platformTitle: // There the platform is the main matter.
		return ""
	}
	return topics[index].title
}

func flagsByTopic(cmd *cobra.Command) string {
	text := usageOfFlags(cmd, "")
	for _, t := range topics {
		if usage := usageOfFlags(cmd, t.title); usage != "" {
			text += fmt.Sprintf("\n%s:\n%s", t.title, usage)
		}
	}
	return text
}

func usageOfFlags(cmd *cobra.Command, title string) string {
	const columns = 120
	var flags pflag.FlagSet
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if titleOf(cmd, flag.Name) == title {
			flags.AddFlag(withoutGoType(*flag))
		}
	})
	return flags.FlagUsagesWrapped(columns)
}

// withoutGoType calls a number N, where pflag would show the name of its Go type.
func withoutGoType(flag pflag.Flag) *pflag.Flag {
	switch flag.Value.Type() {
	case "int", "uint64":
		flag.Value = renamedValue{Value: flag.Value, name: "N"}
	case "intSlice", "float64Slice":
		flag.Value = renamedValue{Value: flag.Value, name: "N,..."}
		flag.DefValue = ""
	}
	return &flag
}

// renamedValue gives a flag's value another name in the help.
type renamedValue struct {
	pflag.Value
	name string
}

func (v renamedValue) Type() string { return v.name }
