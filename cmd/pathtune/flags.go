package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
)

// parsedFlag is a flag whose text goes through a parser.
type parsedFlag[T any] struct {
	target *T
	text   string
	kind   string
	parse  func(string) (T, error)
}

func (f *parsedFlag[T]) String() string { return f.text }
func (f *parsedFlag[T]) Type() string   { return f.kind }

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.text = text
	*f.target, err = f.parse(text)
	return err
}

// flagSpec is how a flag appears in the help. An empty preset leaves the target as it is.
type flagSpec struct{ name, kind, preset, usage string }

func addFlag[T any](cmd *cobra.Command, target *T, spec flagSpec, parse func(string) (T, error), completions ...string) {
	flag := &parsedFlag[T]{target: target, kind: spec.kind, parse: parse}
	if spec.preset != "" {
		cobra.CheckErr(flag.Set(spec.preset))
	}
	cmd.Flags().Var(flag, spec.name, spec.usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(spec.name, cobra.FixedCompletions(completions, cobra.ShellCompDirectiveNoFileComp)))
}

// meaning is a word that a flag takes, with its value.
type meaning[T any] struct {
	word  string
	value T
}

func word[T any](text string, value T) meaning[T] { return meaning[T]{text, value} }

func wordsOf[T any](meanings []meaning[T]) []string {
	words := make([]string, len(meanings))
	for i, m := range meanings {
		words[i] = m.word
	}
	return words
}

// addWord adds a flag that takes one of some words, in any letter case. The first is the default.
func addWord[T any](cmd *cobra.Command, target *T, name, usage string, meanings ...meaning[T]) {
	words := wordsOf(meanings)
	const widest = 24 // one long list would push every flag's text to the right
	kind := strings.Join(words, "|")
	if len(kind) > widest {
		kind, usage = "NAME", usage+"; one of "+strings.Join(words, ", ")
	}
	addFlag(cmd, target, flagSpec{name, kind, words[0], usage}, func(text string) (T, error) {
		if i := slices.Index(words, strings.ToLower(text)); i >= 0 {
			return meanings[i].value, nil
		}
		return meanings[0].value, fmt.Errorf("it must be one of %s", strings.Join(words, ", "))
	}, words...)
}

func addShare(cmd *cobra.Command, target *float64, name, preset, usage string) {
	addFlag(cmd, target, flagSpec{name, "SHARE", preset, usage}, units.ParseShare)
}

func addBy(cmd *cobra.Command, target *taskgraph.By) {
	addWord(cmd, target, "by", "what one code change speeds up", word("function", taskgraph.ByFunction), word("segment", taskgraph.BySegment), word("task", taskgraph.ByTask))
}

// takesPath goes by what the flag's help calls its value.
func takesPath(flag *pflag.Flag) bool {
	kind, _ := pflag.UnquoteUsage(flag)
	return kind == "FILE" || kind == "DIR"
}

// valuesOf returns a flag's value, or all of them if it may be repeated.
func valuesOf(flag *pflag.Flag) []string {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// parseCountOrAll gives 0 for "all".
func parseCountOrAll(text string) (int, error) {
	if strings.EqualFold(text, "all") {
		return 0, nil
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New(`it must be a whole number from 1, or "all"`)
	}
	return count, nil
}

var sizePattern = regexp.MustCompile(`^(\d+) ?(?:([kmg])i?)?b?$`)

func parseSize(text string) (int64, error) {
	if match := sizePattern.FindStringSubmatch(strings.ToLower(text)); match != nil {
		shift := 0
		if match[2] != "" {
			shift = 10 * (1 + strings.Index("kmg", match[2]))
		}
		if count, err := strconv.ParseInt(match[1], 10, 64); err == nil && count <= math.MaxInt64>>shift {
			return count << shift, nil
		}
	}
	return 0, errors.New("it must be a number of bytes, such as 4096 or 64KiB")
}
