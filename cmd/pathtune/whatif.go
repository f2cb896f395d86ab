package main

import (
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/units"
)

func whatifCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "whatif INPUT --improve NAME=SHARE ...",
		Short:   "Predict the run after given improvements",
		Example: "  pathtune whatif testdata/climate --improve ocean_solve=30% --improve radiation=30%",
	}
	read, output := addInput(cmd), addOutput(cmd)
	var scenario advisor.Scenario
	addBy(cmd, &scenario.By)
	addFlag(cmd, &scenario.Improvements, flagSpec{"improve", "NAME=SHARE", "", "take this share off a function's time; may be repeated"},
		func(text string) ([]advisor.Improvement, error) {
			more, err := parseImprovements(text)
			return append(scenario.Improvements, more...), err
		})
	cmd.RunE = func(*cobra.Command, []string) error {
		if len(scenario.Improvements) == 0 {
			return errors.New("whatif needs a change, such as --improve NAME=30%")
		}
		run, err := read()
		if err != nil {
			return err
		}
		prediction, err := advisor.WhatIf(run, scenario)
		if err != nil {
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
