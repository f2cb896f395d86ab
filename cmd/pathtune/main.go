package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/memory"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/peers/relay"
	"github.com/pathtune/pathtune/internal/pipeline"
)

func main() {
	memory.KeepGarbageWithin()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// run executes a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return execute(ctx, rootCommand(), args, stdout, stderr)
}

// execute turns a command's error into its exit status, and one line on standard error.
func execute(ctx context.Context, root *cobra.Command, args []string, stdout, stderr io.Writer) int {
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	if asksForCompletions(args) {
		addFlagCompletions(root)
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	failure, hasStatus := errors.AsType[*pipeline.StatusError](err)
	if !hasStatus && slices.Contains(args, "--distributed") && relay.NumberFromLauncher() != peers.First {
		return 0 // The first process has the same flags, and tells what is wrong with them.
	}
	if !hasStatus {
		fmt.Fprintf(stderr, "pathtune: %s (see '%s --help')\n", printable.Text(onOneLine(err)), cmd.CommandPath())
		return pipeline.StatusWrongCall
	}
	if failure.Cause != nil {
		fmt.Fprintf(stderr, "pathtune: %s\n", printable.Text(withoutSystemCall(err)))
	}
	return failure.Status
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pathtune",
		Short: "Find the functions to speed up in a parallel run, and prove the gain",
		Long: `pathtune says which functions to speed up, by how much, and what the whole run will gain.

An INPUT is the OTF2 trace of a program, from pathtune record or Score-P; what Nextflow, Snakemake,
Cromwell, sacct, WfCommons or go build wrote; a table of tasks; or a task graph. Its format is told
from its content.`,
		Example: `  pathtune record -o before -- mpirun -np 4 ./app
  pathtune advise before
  pathtune report before -o report.html`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "From a run to a plan:", recordCommand(), adviseCommand(), reportCommand(), verifyCommand())
	addGroup(root, "A closer look:", whatifCommand(), pathCommand(), curveCommand(), balanceCommand(), inspectCommand(), exportCommand())
	addGroup(root, "Scheduling:", scheduleCommand(), fitCommand())
	addGroup(root, "Made-up inputs and benchmarks:", generateCommand(), benchCommand())
	addHelp(root)
	return root
}

// release is set by the linker for a release's archives.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// onOneLine joins the lines in which cobra suggests commands for a misspelled one.
func onOneLine(err error) string {
	joiner := strings.NewReplacer("\n\n", "; ", "?\n\t", ": ", "\n\t", ", ", "Did you mean this", "did you mean")
	return joiner.Replace(strings.TrimSpace(err.Error()))
}

// withoutSystemCall leaves out the name of the system call that failed, which means nothing to a user.
func withoutSystemCall(err error) string {
	fault, isAboutFile := errors.AsType[*fs.PathError](err)
	if !isAboutFile {
		return err.Error()
	}
	return strings.Replace(err.Error(), fault.Error(), fmt.Sprintf("%s: %v", fault.Path, fault.Err), 1)
}
