package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

func scheduleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule INPUT",
		Short: "Place a graph's tasks on processors",
		Long:  "Any schedule that the input has is ignored. Without --processors or --platform, it keeps its number of processors.",
		Example: `  pathtune schedule testdata/pipeline.dot --processors 2 --algorithm exact
  pathtune schedule testdata/pipeline.dot --processors 1,2,4,8
  pathtune schedule testdata/strassen.json --platform grelon --algorithm emts10 --model model2`,
	}
	var algorithm string
	read, output, startSearch := addInput(cmd), addOutput(cmd), addTimeLimit(cmd)
	flags := addPlatform(cmd, "schedule on this many equal processors; a list such as 2,4,8 compares them")
	addWord(cmd, &algorithm, "algorithm", "how to schedule", algorithmWords()...)
	models, evolutionFor := addModels(cmd), addEvolution(cmd)
	read = models.around(read)
	path := cmd.Flags().StringP("output", "o", "", "write the scheduled graph to this `FILE`, as JSON or by its name as .dot")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := checkGraphOutput(*path, args[0], flags.path, models.path); err != nil {
			return err
		}
		evolution, err := evolutionFor(algorithm)
		if err != nil {
			return err
		}
		platforms, err := flags.platforms()
		if err != nil {
			return err
		}
		run, err := read()
		if err != nil {
			return err
		}
		if platforms == nil {
			own, err := advisor.PlatformOf(run)
			if platforms = append(platforms, own); err != nil {
				return aboutInput(cmd, err)
			}
		}
		var all []report.Scheduled
		var stopped []trace.Warning
		placed := map[*sched.Schedule]*trace.Run{}
		for _, platform := range platforms {
			platform = flags.suited(platform, run)
			ctx, stop := startSearch()
			schedule, next, err := advisor.Reschedule(ctx, run, advisor.Rescheduling{Platform: platform, Scheduler: sched.Options{Algorithm: algorithm, Seed: flags.seed, Evolution: evolution}})
			if ctx.Err() != nil && err == nil && !schedule.Optimal {
				stopped = []trace.Warning{{Code: "search_stopped", Count: 1, Message: "the search was stopped; this is the best schedule found until then"}}
			}
			if stop(); err != nil {
				return aboutInput(cmd, err)
			}
			all, placed[schedule] = append(all, report.Scheduled{Schedule: schedule, Platform: platform}), next
		}
		chosen := placed[report.Enough(all).Schedule]
		if err := writeGraph(cmd, *path, chosen); err != nil {
			return err
		}
		return asInputError(report.Schedules(output(), run, algorithm, all, slices.Concat(chosen.Warnings, stopped)))
	}
	return cmd
}
