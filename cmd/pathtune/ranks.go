package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// rankFlags are those with which schedule places the ranks of MPI programs. --generations and --mutation are EMTS's too.
type rankFlags struct {
	cmd                *cobra.Command
	problem            placement.Problem
	genetic            placement.Genetic
	priorities         []float64
	dependency         float64
	current            []string
	rankfile, hostfile string
}

var (
	geneticFlagNames = []string{"population", "selection", "tournament", "correlation-bias", "elitism", "crossover", "crossover-rate", "mutation-kind", "polish"}
	rankFlagNames    = append([]string{"priority", "dependency", "exclusive", "current", "migration-cost", "horizon", "rankfile", "hostfile"}, geneticFlagNames...)
)

func addRankFlags(cmd *cobra.Command) *rankFlags {
	f, flags := &rankFlags{cmd: cmd, genetic: placement.FinalSettings}, cmd.Flags()
	flags.Float64SliceVar(&f.priorities, "priority", nil, "for ranks: how much each program's speed counts, in the order of the inputs (default 1)")
	addShare(cmd, &f.dependency, "dependency", "100%", "for ranks: the share of its messages' time that a rank waits for")
	flags.BoolVar(&f.problem.Exclusive, "exclusive", false, "for ranks: no node gets more than it has processors")
	flags.StringArrayVar(&f.current, "current", nil, "for ranks: the rankfile or host list in this `FILE` is where they run now; once for each input")
	addFlag(cmd, &f.problem.MigrationCost, flagSpec{"migration-cost", "TIME", "", "for ranks: how long moving one stops its program"}, parseMoment)
	addFlag(cmd, &f.problem.Horizon, flagSpec{"horizon", "TIME", "", "for ranks: how long the programs will go on"}, parseMoment)
	flags.StringVar(&f.rankfile, "rankfile", "", "for ranks: write an Open MPI rankfile to this `FILE`; for several programs FILE.1 and so on")
	flags.StringVar(&f.hostfile, "hostfile", "", "for ranks: write a Slurm host list to this `FILE`, likewise")
	g := &f.genetic
	flags.IntVar(&g.Population, "population", g.Population, "for genetic: how many placements")
	addWord(cmd, &g.Selection, "selection", "for genetic: how to choose the next generation", word("tournament", placement.Tournament), word("roulette", placement.Roulette), word("rank", placement.ByRank))
	addShare(cmd, &g.Tournament, "tournament", units.Percent(g.Tournament), "for genetic: the chance that the fitter of two wins")
	flags.BoolVar(&g.CorrelationBias, "correlation-bias", false, "for genetic: prefer placements unlike those chosen so far")
	flags.BoolVar(&g.Elitism, "elitism", g.Elitism, "for genetic: always keep the best placement")
	addWord(cmd, &g.UniformCrossover, "crossover", "for genetic: how two placements mix", word("one-point", false), word("uniform", true))
	addShare(cmd, &g.CrossoverRate, "crossover-rate", units.Percent(g.CrossoverRate), "for genetic: the chance that a placement is mixed")
	addWord(cmd, &g.Mutation, "mutation-kind", "for genetic: how a rank's node changes", word("simple", placement.Simple), word("swap", placement.Swap), word("scaled", placement.Scaled))
	flags.BoolVar(&g.Polish, "polish", g.Polish, "for genetic: follow it with double-opt")
	return f
}

func firstGiven(cmd *cobra.Command, names ...string) string {
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return "--" + names[i]
	}
	return ""
}

// check refuses the flags that do not apply, and takes those that are shared with EMTS.
func (f *rankFlags) check(algorithm string, inputs []string, platforms int) error {
	isGiven := f.cmd.Flags().Changed
	onlyForEMTS := slices.DeleteFunc(slices.Clone(evolutionFlagNames), func(name string) bool { return slices.Contains(sharedEvolutionFlagNames, name) })
	foreign := firstGiven(f.cmd, slices.Concat([]string{"stage"}, onlyForEMTS, modelFlagNames)...)
	genetic := firstGiven(f.cmd, slices.Concat(sharedEvolutionFlagNames, geneticFlagNames)...)
	switch {
	case !slices.Contains(placement.Algorithms, algorithm):
		return fmt.Errorf("ranks are placed by one of %v, and not by %s", placement.Algorithms, algorithm)
	case platforms != 1:
		return errors.New("placing ranks needs one cluster, from --platform")
	case isGiven("output") && !isPage(f.cmd.Flag("output").Value.String()):
		return errors.New("for placing ranks, -o writes only a page, whose name ends in .html; --rankfile writes the placement")
	case foreign != "":
		return fmt.Errorf("%s is not for placing ranks", foreign)
	case genetic != "" && algorithm != "genetic" && algorithm != "best":
		return fmt.Errorf("%s is for the algorithm genetic", genetic)
	case f.priorities != nil && (len(f.priorities) != len(inputs) || !(slices.Min(f.priorities) > 0 && slices.Max(f.priorities) < 1e100)):
		return errors.New("--priority needs one number above 0 for each INPUT")
	case f.current != nil && len(f.current) != len(inputs):
		return errors.New("--current needs one file for each INPUT")
	case isGiven("migration-cost") != isGiven("horizon") || isGiven("horizon") && (f.current == nil || f.problem.Horizon == 0):
		return errors.New("--migration-cost and a --horizon above 0 go together, and with --current")
	}
	if isGiven("mutation") {
		f.genetic.MutationRate, _ = units.ParseShare(f.cmd.Flag("mutation").Value.String()) // the flag has checked it
	}
	if generations, _ := f.cmd.Flags().GetInt("generations"); isGiven("generations") {
		f.genetic.Generations = cmp.Or(generations, -1)
	} else if isGiven("time-limit") && algorithm == "genetic" {
		f.genetic.Generations = 0
	}
	return cmp.Or(f.checkOutputs(len(inputs)), f.genetic.Check())
}

func (f *rankFlags) checkOutputs(programs int) error {
	outputs := []string{f.cmd.Flag("output").Value.String()}
	for i := range programs {
		rankfile, hostfile := f.pathOf(f.rankfile, i), f.pathOf(f.hostfile, i)
		if err := cmp.Or(checkSideOutput(f.cmd, rankfile), checkSideOutput(f.cmd, hostfile)); err != nil {
			return err
		}
		warnOfEnding(f.cmd, rankfile, "a rankfile")
		warnOfEnding(f.cmd, hostfile, "a host list")
		outputs = append(outputs, rankfile, hostfile)
	}
	return checkDistinct(outputs)
}

func (f *rankFlags) pathOf(path string, program int) string {
	if path == "" || path == "-" || f.cmd.Flags().NArg() == 1 {
		return path
	}
	return path + "." + strconv.Itoa(program+1)
}

func (f *rankFlags) setUp(platform sched.Platform, runs []*trace.Run) (err error) {
	p := &f.problem
	if p.Cluster, err = placement.NewCluster(platform); err != nil {
		return err
	}
	for i, run := range runs {
		program, err := placement.ProgramOf(f.cmd.Flags().Arg(i), run)
		if err != nil {
			return err
		} else if run.Unit != runs[0].Unit {
			return fmt.Errorf("%s: its times are not in the unit of the first input", program.Name)
		}
		if program.Dependency = f.dependency; f.priorities != nil {
			program.Priority = f.priorities[i]
		}
		p.Programs = append(p.Programs, program)
	}
	for i, path := range f.current {
		part, err := readFile(path, func(name string, r io.Reader) (placement.Placement, error) {
			return p.ReadPlacement(name, r, len(p.Programs[i].Loads))
		})
		if err != nil {
			return err
		}
		p.Current = append(p.Current, part...)
	}
	if f.rankfile+f.hostfile != "" {
		return cmp.Or(p.Check(), p.CheckHostNames())
	}
	return p.Check()
}

// place searches, and writes the files that were asked for.
func (f *rankFlags) place(startSearch func() (context.Context, context.CancelFunc), algorithm string, seed uint64, runs []*trace.Run) (*placement.Advice, error) {
	p := &f.problem
	ctx, stop := startSearch()
	placed := p.Search(ctx, f.genetic, seed, algorithm)
	wasStopped := ctx.Err() != nil
	stop()
	ctx, stop = signal.NotifyContext(f.cmd.Context(), os.Interrupt)
	defer stop()
	advice := p.Advise(ctx, runs, placed)
	if p.Exclusive && advice.After.Excess > 0 {
		return nil, errors.New("no placement was found that gives each rank a processor and does any work; the migrations may take longer than the horizon")
	}
	if wasStopped {
		advice.Warnings = append(advice.Warnings, trace.Warning{Code: "search_stopped", Count: 1, Message: "the search was stopped; this is the best placement found until then"})
	}
	for i := range runs {
		for path, write := range map[string]func(io.Writer, placement.Placement, int) error{f.rankfile: p.WriteRankfile, f.hostfile: p.WriteHostList} {
			if path == "" {
				continue
			}
			if err := writeFile(f.cmd, f.pathOf(path, i), func(w io.Writer) error { return write(w, placed, i) }); err != nil {
				return nil, err
			}
		}
	}
	return advice, nil
}
