package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/printable"
	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/units"
)

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record [flags] -- COMMAND...",
		Short: "Run an MPI program and write its trace",
		Long: `Runs a command that starts an MPI program, which needs no change, and writes an OTF2 archive.
The command's output and exit status pass through. All nodes must reach the output folder and the cache.`,
		Example: `  pathtune record -o before -- mpirun -np 4 ./app
  pathtune record --finish before`,
	}
	var options record.Options
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVarP(&options.Folder, "output", "o", "", "the `DIR` for the trace, which must not exist (default: pathtune- with the date and time)")
	flags.StringVar(&options.Compiler, "mpicc", "", "the `COMPILER` of the program's MPI (default: $MPICC, or the one beside mpirun)")
	flags.StringVar(&options.Cache, "cache", "", "the `DIR` for the compiled recorder (default: $PATHTUNE_CACHE, or ~/.cache/pathtune)")
	addWord(cmd, &options.Functions, "functions", "how functions get their names; auto takes the hooks of -finstrument-functions where the program has them",
		word("auto", record.HooksOrSamples), word("samples", record.Samples), word("none", record.NoFunctions))
	flags.BoolVar(&options.CallPaths, "call-paths", false, "unwind the stack at each sample and MPI call, for --inclusive and --region")
	unfinished := flags.String("finish", "", "write the trace in this `DIR`, whose recording was killed together with pathtune")
	cmd.RunE = func(_ *cobra.Command, command []string) error {
		switch {
		case *unfinished != "" && (len(command) > 0 || flags.NFlag() > 1):
			return errors.New("--finish takes no command and no other flag")
		case *unfinished != "":
			return asInputError(finishRecording(cmd, *unfinished))
		case len(command) == 0:
			return errors.New("record needs a command, as in: pathtune record -o before -- mpirun -np 4 ./app")
		}
		options.Command, options.Folder = command, cmp.Or(options.Folder, time.Now().Format("pathtune-20060102-150405"))
		options.Compiler, options.Cache = cmp.Or(options.Compiler, os.Getenv("MPICC")), cmp.Or(options.Cache, os.Getenv("PATHTUNE_CACHE"))
		options.Stdin, options.Stdout, options.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		status, err := record.Run(cmd.Context(), options)
		if err != nil {
			return inputError{err}
		}
		if err = finishRecording(cmd, options.Folder); errors.Is(err, record.ErrNothingRecorded) {
			record.Discard(options.Folder)
		} else if err != nil {
			err = fmt.Errorf("%w; the recording is kept, for 'pathtune record --finish %s'", err, options.Folder)
		}
		if status != 0 {
			return statusError{status, err}
		}
		return asInputError(err)
	}
	return cmd
}

func finishRecording(cmd *cobra.Command, folder string) error {
	archives, err := record.Finish(folder)
	for _, archive := range archives {
		for _, doubt := range archive.Doubts {
			cmd.PrintErrln("pathtune: warning:", printable.Text(doubt))
		}
		cmd.PrintErrf("pathtune: recorded %s; next: pathtune advise %s\n", units.Count(archive.Ranks, "rank"), printable.Text(archive.Folder))
	}
	return err
}
