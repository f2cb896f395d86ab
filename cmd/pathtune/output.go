package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report"
)

var resultFormats = []meaning[report.Format]{
	word("text", report.Text),
	word("json", report.JSON),
	word("csv", report.CSV),
	word("markdown", report.Markdown),
	word("html", report.HTML),
}

// addOutput adds --format, and returns what gives the output once the command runs.
func addOutput(cmd *cobra.Command) func() report.Output {
	var format report.Format
	addWord(cmd, &format, "format", "how to write the result", resultFormats...)
	return func() report.Output { return outputOf(cmd, format) }
}

func outputOf(cmd *cobra.Command, format report.Format) report.Output {
	out := report.Output{Results: cmd.OutOrStdout(), Notes: cmd.ErrOrStderr(), Format: format, Title: cmd.CommandPath()}
	var names, flags []string
	for _, path := range cmd.Flags().Args() {
		if filepath.Ext(path) == ".otf2" { // every anchor has the same name
			path = filepath.Dir(path)
		}
		whole, _ := filepath.Abs(path) // which names ".", and at worst leaves it
		out.Paths, names = append(out.Paths, path), append(names, filepath.Base(whole))
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if takesPath(flag) {
			out.Paths = append(out.Paths, valuesOf(flag)...)
		}
		if flag.Name != "output" && flag.Name != "format" {
			flags = append(flags, asTyped(flag)...)
		}
	})
	out.Subject, out.Flags = strings.Join(names, ", "), strings.Join(flags, " ")
	return out
}

// asTyped spells a flag for a shell, once for each of its values. A path loses its folders, since a page gets sent around.
func asTyped(flag *pflag.Flag) (typed []string) {
	name := "--" + flag.Name
	for _, value := range valuesOf(flag) {
		switch {
		case value == flag.NoOptDefVal && value != "":
			typed = append(typed, name)
		case flag.NoOptDefVal != "":
			typed = append(typed, name+"="+value)
		case takesPath(flag):
			typed = append(typed, name+" "+printable.ShellValue(filepath.Base(value)))
		default:
			typed = append(typed, name+" "+printable.ShellValue(value))
		}
	}
	return typed
}

// addResultFile gives a finished command -o, for its result.
func addResultFile(cmd *cobra.Command) {
	path := cmd.Flags().StringP("output", "o", "", "write the result to this `FILE`; without --format, a name such as charts.html gives the format")
	run := cmd.RunE
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := checkOutput(cmd, *path); err != nil {
			return err
		}
		if err := setFormatByName(cmd, "format", *path, wordsOf(resultFormats)); err != nil {
			return err
		}
		var result bytes.Buffer
		cmd.SetOut(&result)
		err := run(cmd, args)
		if cmd.SetOut(nil); err != nil {
			return err
		}
		return asInputError(writeFile(cmd, *path, func(w io.Writer) error {
			_, err := result.WriteTo(w)
			return err
		}))
	}
}

// refuseTerminal keeps what only another program can show off the screen.
func refuseTerminal(cmd *cobra.Command, path, example string) error {
	if path == "" && isTerminal(cmd.OutOrStdout()) {
		return fmt.Errorf("%s needs a file to write, such as -o %s", cmd.Name(), example)
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
