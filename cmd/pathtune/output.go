package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/report"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// addOutput adds --format, and returns what gives the output once the command runs.
func addOutput(cmd *cobra.Command) func() report.Output {
	var format report.Format
	addWord(cmd, &format, "format", "how to write the result", word("text", report.Text), word("json", report.JSON), word("csv", report.CSV),
		word("markdown", report.Markdown), word("html", report.HTML))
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
		value := flag.Value.String()
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" || kind == "DIR" {
			out.Paths = append(out.Paths, strings.Split(strings.Trim(value, "[]"), ",")...)
		}
		if flag.Name != "output" && flag.Name != "format" {
			flags = append(flags, strings.TrimSuffix("--"+flag.Name+" "+value, " true"))
		}
	})
	out.Subject, out.Flags = strings.Join(names, ", "), strings.Join(flags, " ")
	return out
}

func formatByName(path string) (report.Format, bool) {
	format, isKnown := map[string]report.Format{".json": report.JSON, ".csv": report.CSV, ".md": report.Markdown, ".html": report.HTML, ".htm": report.HTML}[strings.ToLower(filepath.Ext(path))]
	return format, isKnown
}

func isPage(path string) bool {
	format, _ := formatByName(path)
	return format == report.HTML
}

// addResultFile gives a finished command -o, for its result.
func addResultFile(cmd *cobra.Command) {
	path := cmd.Flags().StringP("output", "o", "", "write the result to this `FILE`; without --format, a name such as charts.html gives the format")
	run := cmd.RunE
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		inputs := slices.Clone(args)
		for _, name := range []string{"results", "optima"} {
			if flag := cmd.Flag(name); flag != nil {
				inputs = append(inputs, flag.Value.String())
			}
		}
		if err := checkOutput(*path, inputs...); err != nil {
			return err
		}
		if format, isKnown := formatByName(*path); isKnown && !cmd.Flags().Changed("format") {
			cobra.CheckErr(cmd.Flags().Set("format", string(format)))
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
