package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
)

// flagSpec is how a flag appears in the help.
type flagSpec struct {
	name string
	// valueName stands for the value, as N or TIME do.
	valueName string
	// preset is the default, as a user would type it. If it is empty, the flag's target stays as it is.
	preset      string
	usage       string
	completions []string
}

// parsedFlag is a flag whose text goes through a parser. It keeps the text, for the help and for a page's heading.
type parsedFlag[T any] struct {
	target *T
	parse  func(string) (T, error)
	text   string
	spec   flagSpec
}

func (f *parsedFlag[T]) String() string        { return f.text }
func (f *parsedFlag[T]) Type() string          { return f.spec.valueName }
func (f *parsedFlag[T]) completions() []string { return f.spec.completions }

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.text = text
	*f.target, err = f.parse(text)
	return err
}

func addFlag[T any](cmd *command, target *T, parse func(string) (T, error), spec flagSpec) {
	flag := &parsedFlag[T]{target: target, parse: parse, spec: spec}
	if spec.preset != "" {
		cobra.CheckErr(flag.Set(spec.preset))
	}
	cmd.Flags().Var(flag, spec.name, spec.usage)
}

// addRepeatable adds a flag whose values add up. One value may give several items.
func addRepeatable[T any](cmd *command, target *[]T, parse func(string) ([]T, error), spec flagSpec) {
	parseAndAppend := func(text string) ([]T, error) {
		items, err := parse(text)
		return append(*target, items...), err
	}
	addFlag(cmd, target, parseAndAppend, spec)
}

// addOptional adds a flag whose target stays nil unless it is typed.
func addOptional[T any](cmd *command, target **T, parse func(string) (T, error), spec flagSpec) {
	parseToPointer := func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	}
	addFlag(cmd, target, parseToPointer, spec)
}

func addShare(cmd *command, target *float64, name, preset, usage string) {
	addFlag(cmd, target, units.ParseShare, flagSpec{name: name, valueName: "SHARE", preset: preset, usage: usage})
}

// addCountOrAll sets its target to 0 for "all".
func addCountOrAll(cmd *command, target *int, name, preset, usage string) {
	spec := flagSpec{name: name, valueName: "N|all", preset: preset, usage: usage, completions: []string{"all"}}
	addFlag(cmd, target, parseCountOrAll, spec)
}

func addTimeLimit(cmd *command, target *time.Duration, preset, usage string) {
	addFlag(cmd, target, parseTimeLimit, flagSpec{name: "time-limit", valueName: "TIME", preset: preset, usage: usage})
}

// choice is a word that a flag takes, with its value.
type choice[T any] struct {
	word  string
	value T
}

func word[T any](text string, value T) choice[T] { return choice[T]{word: text, value: value} }

// words is for values that are their own words.
func words[T ~string](values ...T) []choice[T] {
	var choices []choice[T]
	for _, value := range values {
		choices = append(choices, word(string(value), value))
	}
	return choices
}

// addChoice adds a flag that takes one of some words, in any letter case. The first is the default.
func addChoice[T any](cmd *command, target *T, name, usage string, choices ...choice[T]) {
	var known []string
	for _, c := range choices {
		known = append(known, c.word)
	}
	list := strings.Join(known, ", ")
	spec := flagSpec{name: name, valueName: strings.Join(known, "|"), preset: known[0], usage: usage, completions: known}

	// One long list in the first column of the help would push every flag's text to the right.
	const widestValueName = 24
	if len(spec.valueName) > widestValueName {
		spec.valueName = "NAME"
		spec.usage += "; one of " + list
	}

	parse := func(text string) (T, error) {
		index := slices.Index(known, strings.ToLower(text))
		if index < 0 {
			return choices[0].value, fmt.Errorf("it must be one of %s", list)
		}
		return choices[index].value, nil
	}
	addFlag(cmd, target, parse, spec)
}
