package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/record"
)

func recordCommand() *cobra.Command {
	request := pipeline.Record{Options: record.Options{Stdin: os.Stdin}}
	cmd := newCommand(&request, &cobra.Command{
		Use:   "record [flags] -- COMMAND...",
		Short: "Run a program and write its trace",
		Long: `Runs a command, and writes an OTF2 archive of the MPI, OpenMP, threaded or serial program that it starts.
The program needs no change, and its output and exit status pass through.
All nodes must reach the output folder and the cache.`,
		Example: `  pathtune record -o before -- mpirun -np 4 ./app
  pathtune record -o before --repeat 5 -- ./app
  pathtune record --finish before`,
	})
	options := &request.Options
	flags := cmd.Flags()
	flags.SetInterspersed(false) // All after the first argument is the program's, even without "--".

	addOutput(cmd, &options.Folder, "the `DIR` for the trace, which must not exist (default: pathtune- with the date and time)")
	flags.StringVar(&options.Compiler, "mpicc", "", "the `COMPILER` of the program's MPI (default: $MPICC, or the one beside mpirun)")
	flags.StringVar(&options.Cache, "cache", "", "the `DIR` for the compiled recorder (default: $PATHTUNE_CACHE, or ~/.cache/pathtune)")
	addChoice(cmd, &options.Functions, "functions",
		"how functions get their names; auto takes the hooks of -finstrument-functions where the program has them",
		word("auto", record.HooksOrSamples), word("samples", record.Samples), word("none", record.NoFunctions))
	addChoice(cmd, &options.UsesTimer, "sampler", "auto takes a timer's signal, but with --call-paths=false perf_event_open if it can",
		word("auto", false), word("timer", true))
	flags.BoolVar(&options.CallPaths, "call-paths", true,
		"unwind the stack at each sample and call; with =false, only the running function is known")
	flags.IntVar(&request.Repeats, "repeat", 1,
		"run the command `N` times, into DIR/run1 and up, so that verify can tell a gain from noise")
	flags.StringVar(&request.Unfinished, "finish", "", "write the trace in this `DIR`, whose recording was killed together with pathtune")
	return cmd.Command
}

func adviseCommand() *cobra.Command {
	var request pipeline.Advise
	cmd := newCommand(&request, &cobra.Command{
		Use:   "advise INPUT...",
		Short: "Say which functions to speed up, by how much, for what gain",
		Long: `Finds the functions whose tuning shortens the run most, and the least share to take off each.
--malus, --budget, --goal and --method path lift the default of --top.
Given several runs of one program, or a folder of them, it finds the plan that is best on average.
Ctrl-C during the search prints the best plan so far.`,
		Example: `  pathtune advise testdata/climate
  pathtune advise testdata/climate --goal 20% --top 4 --format json
  pathtune advise testdata/detour.json --max-improvement 50% --method path --iterate all
  pathtune advise testdata/nextflow --processors 8 --reschedule emts --model amdahl`,
		Args: atLeastOneInput,
	})
	addAdvising(cmd, &request.Advising)
	addFormat(cmd)
	addOutput(cmd, &request.GraphFile, "with --reschedule, write the graph with its new schedule to this `FILE`")
	addSharing(cmd)
	return cmd.Command
}

func reportCommand() *cobra.Command {
	var request pipeline.Report
	cmd := newCommand(&request, &cobra.Command{
		Use:   "report INPUT -o FILE",
		Short: "Write the advice as a page with sliders, a timeline and charts",
		Long:  `The page is one HTML file that works offline. Its plan is that of advise with the same flags.`,
		Example: `  pathtune report testdata/climate -o report.html
  pathtune report testdata/nextflow --top 2 --max-improvement 50% -o report.html`,
		Args: oneInput,
	})
	addAdvising(cmd, &request.Advising)
	addOutput(cmd, &request.File, usualOutputUsage)
	cmd.Flags().BoolVar(&request.WithSource, "with-source", false, "put the text of the hot lines into the page, for anyone to read")
	return cmd.Command
}

func verifyCommand() *cobra.Command {
	var request pipeline.Verify
	cmd := newCommand(&request, &cobra.Command{
		Use:   "verify BEFORE AFTER",
		Short: "Compare the runs before and after tuning with what the model predicts",
		Long: `Says how much came off each function, what the model predicts for exactly those changes, what was measured,
and what to tune next. The limits are for that next plan.
Either input may be a folder of runs, from record --repeat; the gain then has a 95% interval.
Where the recordings show that the load on the machine changed, that is told apart from tuning.`,
		Example: `  pathtune verify testdata/climate testdata/climate-tuned
  pathtune verify testdata/climate testdata/climate-tuned --fail-below 5%
  pathtune verify testdata/climate testdata/climate-tuned -o before-and-after.html`,
		Args: beforeAndAfter,
	})
	addInputWithoutTimes(cmd, &request.Input)
	addFormat(cmd)
	addOutput(cmd, &request.Page, "also write a page with the two runs side by side to this `FILE`")
	addLimits(cmd, &request.Rules)
	addSearchTime(cmd, &request.TimeLimit)
	addCountOrAll(cmd, &request.Options.Top, "top", "3", "how many functions to tune next at most")
	addOptional(cmd, &request.FailBelow, units.ParseShare, flagSpec{
		name: "fail-below", valueName: "SHARE", usage: "exit with status 3 if the measured gain, less load and noise, is lower",
	})
	return cmd.Command
}
