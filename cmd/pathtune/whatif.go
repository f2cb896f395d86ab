package main

import (
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report"
)

func whatifCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "whatif INPUT",
		Short: "Predict the run after given changes",
		Example: `  pathtune whatif testdata/climate --improve ocean_solve=30% --improve radiation=30%
  pathtune whatif testdata/tachyon --balance full_shader --network 50%`,
	}
	read, output := addScopedInput(cmd).read, addOutput(cmd)
	var scenario advisor.Scenario
	addBy(cmd, &scenario.By)
	addFlag(cmd, &scenario.Improvements, flagSpec{"improve", "NAME=SHARE", "", "take this share off a function's time; may be repeated"},
		func(text string) ([]advisor.Improvement, error) {
			more, err := parseImprovements(text)
			return append(scenario.Improvements, more...), err
		})
	cmd.Flags().StringArrayVar(&scenario.Balance, "balance", nil, "even out the function, or relieve the rank, of this `NAME`; may be repeated")
	addShare(cmd, &scenario.Network, "network", "", "take this share off the time of communication")
	addFlag(cmd, &scenario.Moves, flagSpec{"move", "TASK=PROCESSOR", "", "put a task on another processor; may be repeated"}, func(text string) ([]advisor.Move, error) {
		equals := strings.LastIndex(text, "=")
		if equals < 1 {
			return nil, errors.New("write it like TASK=PROCESSOR")
		}
		return append(scenario.Moves, advisor.Move{Task: text[:equals], Processor: text[equals+1:]}), nil
	})
	forbidScope(cmd, "move")
	cmd.RunE = func(*cobra.Command, []string) error {
		if len(scenario.Improvements)+len(scenario.Balance)+len(scenario.Moves) == 0 && !cmd.Flags().Changed("network") {
			return errors.New("whatif needs a change, such as --improve NAME=30%, --balance NAME or --network 50%")
		}
		run, err := read()
		if err != nil {
			return err
		}
		prediction, err := advisor.WhatIf(run, scenario)
		if errors.Is(err, advisor.ErrPinned) {
			return aboutInput(cmd, err)
		} else if err != nil {
			return err
		}
		return asInputError(report.Prediction(output(), run, scenario, prediction))
	}
	return cmd
}

// C++ names hold commas and equals signs, so a list is split only after a share.
var shareBeforeComma = regexp.MustCompile(`=\s*[\d.]+\s*%?,\s*[^\d\s]`)

func parseImprovements(text string) ([]advisor.Improvement, error) {
	var list []advisor.Improvement
	for text != "" || list == nil {
		item := text
		text = ""
		if at := shareBeforeComma.FindStringIndex(item); at != nil {
			comma := at[0] + strings.Index(item[at[0]:], ",")
			item, text = item[:comma], item[comma+1:]
		}
		equals := strings.LastIndex(item, "=")
		if equals < 1 {
			return nil, errors.New("write it like NAME=30%")
		}
		share, err := units.ParseShare(item[equals+1:])
		if err != nil {
			return nil, err
		}
		list = append(list, advisor.Improvement{Type: strings.TrimSpace(item[:equals]), Share: share})
	}
	return list, nil
}
