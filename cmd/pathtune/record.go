package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/record"
)

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record [flags] -- COMMAND...",
		Short: "Run a program and write its trace",
		Long: `Runs a command, and writes an OTF2 archive of the MPI, OpenMP, threaded or serial program that it starts.
The program needs no change, and its output and exit status pass through.
All nodes must reach the output folder and the cache.`,
		Example: `  pathtune record -o before -- mpirun -np 4 ./app
  pathtune record -o before --repeat 5 -- ./app
  pathtune record --finish before`,
	}
	r := recorder{cmd: cmd}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVarP(&r.Folder, "output", "o", "",
		"the `DIR` for the trace, which must not exist (default: pathtune- with the date and time)")
	flags.StringVar(&r.Compiler, "mpicc", "", "the `COMPILER` of the program's MPI (default: $MPICC, or the one beside mpirun)")
	flags.StringVar(&r.Cache, "cache", "", "the `DIR` for the compiled recorder (default: $PATHTUNE_CACHE, or ~/.cache/pathtune)")
	addWord(cmd, &r.Functions, "functions",
		"how functions get their names; auto takes the hooks of -finstrument-functions where the program has them",
		word("auto", record.HooksOrSamples), word("samples", record.Samples), word("none", record.NoFunctions))
	addWord(cmd, &r.UsesTimer, "sampler", "auto takes perf_event_open where the kernel allows it, and else a timer's signal",
		word("auto", false), word("timer", true))
	flags.BoolVar(&r.CallPaths, "call-paths", false, "unwind the stack at each sample and MPI call, for --inclusive and --region")
	repeats := flags.Int("repeat", 1, "run the command `N` times, into DIR/run1 and up, so that verify can tell a gain from noise")
	unfinished := flags.String("finish", "", "write the trace in this `DIR`, whose recording was killed together with pathtune")
	cmd.RunE = func(_ *cobra.Command, command []string) error {
		switch {
		case *unfinished != "" && (len(command) > 0 || flags.NFlag() > 1):
			return errors.New("--finish takes no command and no other flag")
		case *unfinished != "":
			return asInputError(r.finish(*unfinished))
		case len(command) == 0:
			return errors.New("record needs a command, as in: pathtune record -o before -- mpirun -np 4 ./app")
		case *repeats < 1:
			return errors.New("--repeat needs at least 1 run")
		}
		r.Command = command
		r.Compiler = cmp.Or(r.Compiler, os.Getenv("MPICC"))
		r.Cache = cmp.Or(r.Cache, os.Getenv("PATHTUNE_CACHE"))
		r.Stdin = cmd.InOrStdin()
		r.Stdout = cmd.OutOrStdout()
		r.Stderr = cmd.ErrOrStderr()
		r.Launch = record.FindLaunch(command)
		if r.Launch != nil {
			return r.recordOneRank(*repeats)
		}
		r.Folder = cmp.Or(r.Folder, time.Now().Format("pathtune-20060102-150405"))
		if *repeats > 1 {
			return r.repeat(*repeats)
		}
		return r.recordOnce()
	}
	return cmd
}

type recorder struct {
	record.Options
	cmd *cobra.Command
	// isOneOfSeveral holds back the next command until all runs are there.
	isOneOfSeveral bool
}

func (r recorder) recordOnce() error {
	status, err := record.Run(r.cmd.Context(), r.Options)
	if err != nil {
		return inputError{err}
	}
	return r.conclude(status)
}

// conclude hands on the command's status even where the recorder stayed out, since other jobs may hang on that.
func (r recorder) conclude(status int) error {
	err := r.finish(r.Folder)
	if errors.Is(err, record.ErrNothingRecorded) {
		record.Discard(r.Folder)
		return statusError{status, err}
	}
	if err != nil {
		err = fmt.Errorf("%w; the recording is kept, for: pathtune record --finish %s", err, printable.Shell(r.Folder))
	}
	if status != 0 {
		return statusError{status, err}
	}
	return asInputError(err)
}

// repeat stops at the first run that fails.
func (r recorder) repeat(runs int) error {
	if err := record.CheckFolder(r.Folder); err != nil {
		return inputError{err}
	}
	for run := 1; run <= runs; run++ {
		one := r
		one.Folder = filepath.Join(r.Folder, fmt.Sprint("run", run))
		one.isOneOfSeveral = true
		if err := one.recordOnce(); err != nil {
			_ = os.Remove(r.Folder) // if it is empty
			return err
		}
	}
	r.cmd.PrintErrf("pathtune: recorded %s; next: pathtune advise %s\n", units.Count(runs, "run"), printable.Shell(r.Folder))
	return nil
}

// recordOneRank is for a launcher that has started pathtune itself for each rank.
func (r recorder) recordOneRank(repeats int) error {
	if repeats > 1 || r.Folder == "" && r.Launch.Name == "" {
		return r.failOnce(exitWrongCall, errors.New("under a launcher, record needs -o and takes no --repeat; "+
			"or put the launcher after it, as in: pathtune record -o before -- srun ./app"))
	}
	r.Folder = cmp.Or(r.Folder, "pathtune"+r.Launch.Name)
	status, err := record.Run(r.cmd.Context(), r.Options)
	if err != nil {
		return r.failOnce(exitBadInput, err)
	}
	isLast, err := r.Launch.IsLastToEnd(r.Folder)
	if !isLast {
		return statusError{status, err}
	}
	return r.conclude(status)
}

// failOnce leaves it to the first rank to say what is wrong for all. The others give it time, since a launcher may kill
// all ranks when one fails. A file that a node cannot reach is that node's own trouble.
func (r recorder) failOnce(status int, err error) error {
	const timeToSpeak = 2 * time.Second
	if r.Launch.Rank == 0 {
		return statusError{status, err}
	}
	time.Sleep(timeToSpeak)
	if _, isAboutFile := errors.AsType[*os.PathError](err); isAboutFile {
		return statusError{status, err}
	}
	return statusError{status: status}
}

func (r recorder) finish(folder string) error {
	began := time.Now()
	progress, done := startLongProgress(r.cmd, "writing the archive")
	archives, err := record.Finish(folder, progress)
	done()
	r.reportCost(archives, time.Since(began))
	for _, archive := range archives {
		for _, doubt := range archive.Doubts {
			r.cmd.PrintErrln("pathtune: warning:", printable.Text(doubt))
		}
		recorded := units.Count(archive.Processes, "process")
		if archive.Ranks > 0 {
			recorded = units.Count(archive.Ranks, "rank")
		}
		if r.isOneOfSeveral {
			r.cmd.PrintErrf("pathtune: recorded %s in %s\n", recorded, printable.Text(archive.Folder))
		} else {
			r.cmd.PrintErrf("pathtune: recorded %s; next: pathtune advise %s\n", recorded, printable.Shell(archive.Folder))
		}
	}
	return err
}

// reportCost says nothing of a conversion that is too small to plan a job's time or disk for.
func (r recorder) reportCost(archives []record.Archive, took time.Duration) {
	const megabyte, noticeableBytes = 1e6, 10e6
	var spoolBytes, bytes float64
	for _, archive := range archives {
		spoolBytes += float64(archive.SpoolBytes)
		bytes += float64(archive.Bytes)
	}
	if spoolBytes >= noticeableBytes {
		r.cmd.PrintErrf("pathtune: turning %.1f MB of spool into an archive of %.1f MB took %.2f s\n",
			spoolBytes/megabyte, bytes/megabyte, took.Seconds())
	}
}
