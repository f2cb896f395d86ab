package pipeline

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/distributed"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Request is what one command is asked to do.
type Request interface {
	Run(ctx context.Context, call *Call) error
}

// Call is what every request needs beside its own settings. It serves for one Run.
type Call struct {
	// Command, such as "pathtune advise", heads a page.
	Command string
	// Inputs are the command's arguments. The caller has checked how many there are.
	Inputs  []string
	Reading trace.Options
	// Flags are those that the user has typed. A request has their values, but cannot tell those from defaults.
	Flags Flags

	// Format is that of the result, which goes to Stdout. Warnings and progress go to Stderr.
	Format report.Format
	Stdout io.Writer
	Stderr io.Writer

	Sharing Sharing

	flagUses []flagUse
	// standInForClock, if not nil, gives the search its context, so that a test can end that where it likes.
	standInForClock func(context.Context) (context.Context, context.CancelFunc)
	// session is nil unless this is the first of several processes that share the input.
	session       *distributed.Session
	usedInSharing trace.UsedOptions
}

// ResultFormats are the formats of a result, the default first.
var ResultFormats = []report.Format{report.Text, report.JSON, report.CSV, report.Markdown, report.HTML}

// Flag is a flag as it was typed.
type Flag struct {
	// Name has no dashes before it.
	Name string
	// Values has one for each time that a flag is repeated.
	Values []string
	// IsSwitch is set for a flag that needs no value, and IsPath for one whose value is a file or a folder.
	IsSwitch bool
	IsPath   bool
}

// Flags are some flags, in any order.
type Flags []Flag

// Has reports whether any of the named flags is among them.
func (f Flags) Has(names ...string) bool { return f.firstOf(names...) != "" }

// firstOf returns the first of the names that is among the flags, or "".
func (f Flags) firstOf(names ...string) string {
	for _, name := range names {
		if slices.ContainsFunc(f, func(flag Flag) bool { return flag.Name == name }) {
			return name
		}
	}
	return ""
}

// output returns where the result goes, with what heads it if it is a page.
func (c *Call) output() report.Output {
	out := report.Output{Results: c.Stdout, Notes: c.Stderr, Format: c.Format, Title: c.Command}

	var names []string
	for _, path := range c.Inputs {
		if filepath.Ext(path) == ".otf2" { // Every anchor has the same name, so its folder stands for it.
			path = filepath.Dir(path)
		}
		absolute, _ := filepath.Abs(path) // This gives "." a name. If it fails, the heading only lacks that.
		names = append(names, filepath.Base(absolute))
		out.Paths = append(out.Paths, path)
	}
	out.Subject = strings.Join(names, ", ")

	var typed []string
	byName := func(a, b Flag) int { return strings.Compare(a.Name, b.Name) }
	for _, flag := range slices.SortedFunc(slices.Values(c.Flags), byName) {
		if flag.IsPath {
			out.Paths = append(out.Paths, flag.Values...)
		}
		if flag.Name != "output" && flag.Name != "format" {
			typed = append(typed, flag.forShell()...)
		}
	}
	out.Flags = strings.Join(typed, " ")
	return out
}

// forShell spells the flag once for each of its values. A page gets sent around, so a path loses its folders.
func (f Flag) forShell() []string {
	var typed []string
	name := "--" + f.Name
	for _, value := range f.Values {
		switch {
		case f.IsSwitch && value == "true":
			typed = append(typed, name)
		case f.IsSwitch:
			typed = append(typed, name+"="+value)
		case f.IsPath:
			typed = append(typed, name+" "+printable.ShellValue(filepath.Base(value)))
		default:
			typed = append(typed, name+" "+printable.ShellValue(value))
		}
	}
	return typed
}

// warn is for warnings that belong to no result.
func (c *Call) warn(warnings ...trace.Warning) {
	report.Output{Notes: c.Stderr}.Warn(warnings)
}
