// Command pathtune reads the trace of a parallel run and says which functions to speed up, by how much, for what gain.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/printable"
)

const (
	exitBadInput    = 1
	exitWrongCall   = 2
	exitCheckFailed = 3
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pathtune",
		Short: "Find the functions to speed up in a parallel run, and prove the gain",
		Long: `pathtune says which functions to speed up, by how much, and what the whole run will gain.

An INPUT is the OTF2 trace of a program, from pathtune record or Score-P; what Nextflow, Snakemake,
WfCommons or go build wrote; a table of tasks; or a task graph. Its format is told from its content.`,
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

// run executes a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[statusError](err); ok {
		if status.cause != nil {
			fmt.Fprintf(stderr, "pathtune: %s\n", printable.Text(describe(status.cause)))
		}
		return status.status
	}
	if errors.As(err, &inputError{}) {
		fmt.Fprintf(stderr, "pathtune: %s\n", printable.Text(describe(err)))
		return exitBadInput
	}
	message := strings.NewReplacer("\n\n", "; ", "?\n\t", ": ", "\n\t", ", ", "Did you mean this", "did you mean").Replace(strings.TrimSpace(err.Error()))
	fmt.Fprintf(stderr, "pathtune: %s (see '%s --help')\n", printable.Text(message), command.CommandPath())
	return exitWrongCall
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

// inputError is a fault of a file and not of the call.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// statusError ends a command with a status of its own. The cause may be nil.
type statusError struct {
	status int
	cause  error
}

func (e statusError) Error() string { return fmt.Sprint("exit status ", e.status) }

func asInputError(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

// describe leaves out the name of the system call that failed, which means nothing to a user.
func describe(err error) string {
	var path *fs.PathError
	if errors.As(err, &path) {
		return strings.Replace(err.Error(), path.Error(), fmt.Sprintf("%s: %v", path.Path, path.Err), 1)
	}
	return err.Error()
}
