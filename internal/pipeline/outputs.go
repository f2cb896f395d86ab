package pipeline

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/export"
	"github.com/pathtune/pathtune/trace"
)

// outputFlags are the flags that only write. Every other path counts as an input, so a new flag is safe by default.
var outputFlags = []string{"output", "rankfile", "hostfile", "charts"}

func isStandardOutput(path string) bool { return path == "" || path == "-" }

// checkOutput refuses a path that cannot be written, or that would change an input of the command.
// writeFile calls it in any case. A request calls it first too, so that the refusal comes before the work.
func (c *Call) checkOutput(path string) error {
	if isStandardOutput(path) {
		return nil
	}
	for _, input := range c.Inputs {
		if trace.WouldChange(path, input, trace.Options{Format: c.Reading.Format}) {
			return changesInputError(path, input)
		}
	}
	for _, input := range c.Flags.inputPaths() {
		if paths.Same(path, input) {
			return changesInputError(path, input)
		}
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return badInput(outfile.CreateError(path, err))
	}
	return nil
}

// checkSideOutput is checkOutput for a file that is written beside the result on standard output.
func (c *Call) checkSideOutput(path string) error {
	if path == "-" {
		return errors.New("this output needs a file, since standard output has the result")
	}
	return c.checkOutput(path)
}

func (f Flags) inputPaths() []string {
	var inputs []string
	for _, flag := range f {
		if flag.IsPath && !slices.Contains(outputFlags, flag.Name) {
			inputs = append(inputs, flag.Values...)
		}
	}
	return inputs
}

func changesInputError(output, input string) error {
	return fmt.Errorf("writing %s would replace or change the input %s; choose another name", output, input)
}

// checkDistinct refuses outputs of which one would replace another. Empty paths do not count.
func checkDistinct(outputs []string) error {
	for i, path := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return paths.Same(path, other) }) {
			return fmt.Errorf("%s is named for two outputs, which need a file each", path)
		}
	}
	return nil
}

// refuseTerminal keeps what only another program can show off the screen. With "-o -" the user can insist.
func (c *Call) refuseTerminal(path, command, exampleName string) error {
	if path == "" && isTerminal(c.Stdout) {
		return fmt.Errorf("%s needs a file to write, such as -o %s", command, exampleName)
	}
	return nil
}

// chooseFormat returns the format that a flag states, if the user has typed it. Otherwise the output's name chooses.
func chooseFormat[Format ~string](c *Call, flag string, stated Format, path string, offered []Format) (Format, error) {
	if !c.Flags.Has(flag) {
		return outfile.FormatByName(path, offered...)
	}
	c.warnOfEnding(path, string(stated))
	return stated, nil
}

// warnOfEnding is for an output whose format does not come from its name, as with --to or --rankfile.
func (c *Call) warnOfEnding(path, format string) {
	if message := outfile.Mismatch(path, format); message != "" {
		c.warn(trace.Warning{Message: message})
	}
}

// writeFile writes to standard output if the path is empty or "-".
func (c *Call) writeFile(path string, write func(io.Writer) error) error {
	if isStandardOutput(path) {
		return badInput(write(c.Stdout))
	}
	if err := c.checkOutput(path); err != nil {
		return badInput(err)
	}
	return badInput(outfile.Write(path, write))
}

// writeWithPage gives a result to standard output, and before that as a page to a file, unless its path is empty.
func (c *Call) writeWithPage(path string, writeResult func(report.Output) error) error {
	if path != "" {
		err := c.writeFile(path, func(w io.Writer) error {
			page := c.output()
			page.Results = w
			page.Notes = io.Discard // The warnings come with the result below.
			page.Format = report.HTML
			return writeResult(page)
		})
		if err != nil {
			return err
		}
	}
	return badInput(writeResult(c.output()))
}

// graphFormats are those of writeGraph.
var graphFormats = []ExportFormat{ExportJSON, ExportDOT}

// writeGraph writes a run as a graph file, or as a drawing if the name says so.
func (c *Call) writeGraph(path string, run *trace.Run) error {
	format, err := outfile.FormatByName(path, graphFormats...)
	if err != nil {
		return err
	}
	if format == ExportDOT {
		return c.writeFile(path, func(w io.Writer) error { return export.DOT(w, run) })
	}
	c.noteGraphFile()
	return c.writeFile(path, run.WriteJSON)
}
