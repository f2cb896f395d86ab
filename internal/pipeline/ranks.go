package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// Ranks are the settings with which Schedule places the ranks of MPI programs. Each input is one program.
type Ranks struct {
	// Priorities, if not nil, has how much the speed of each program counts.
	Priorities []float64
	// Dependency is the share of its messages' time that a rank waits for.
	Dependency float64
	// Exclusive rules out more ranks on a node than it has processors.
	Exclusive bool
	// CurrentFiles, if not nil, has a rankfile or a host list for each program, which says where its ranks run now.
	// Moving a rank then stops its program for MigrationCost, and the programs go on for Horizon.
	CurrentFiles  []string
	MigrationCost float64
	Horizon       float64
	// Genetic takes its generations and its rate of mutation from the flags that it shares with EMTS.
	Genetic placement.Genetic
	// Rankfile and Hostfile, if not empty, get the placement. For several programs their names get a number each.
	Rankfile string
	Hostfile string
}

var geneticFlags = []string{
	"population", "selection", "tournament", "correlation-bias", "elitism", "crossover", "crossover-rate", "mutation-kind", "polish",
}

// RankFlags are the flags that fill in Ranks.
var RankFlags = append(
	[]string{"priority", "dependency", "exclusive", "current", "migration-cost", "horizon", "rankfile", "hostfile"}, geneticFlags...)

// RankAlgorithms returns the algorithms that place only ranks.
func RankAlgorithms() []string { return placement.Algorithms[1:] }

// placeRanks takes the first input's run if that has been read already, or else nil.
func (s *Schedule) placeRanks(ctx context.Context, c *Call, platforms []sched.Platform, first *trace.Run) error {
	genetic, err := s.checkRanks(c, len(platforms))
	if err != nil && len(c.Inputs) > 1 {
		return fmt.Errorf("several inputs are programs whose ranks are placed: %w", err)
	}
	if err != nil {
		return err
	}
	runs, err := c.readPrograms(ctx, first)
	if err != nil {
		return err
	}
	problem, err := s.Ranks.problem(s.Platform.inUnitOf(runs[0], platforms[0]), c.Inputs, runs)
	if err != nil {
		return badInput(err)
	}

	advice, err := s.searchPlacement(ctx, c, problem, genetic, runs)
	if err != nil {
		return badInput(err)
	}
	c.noteRankPlacement(s.Algorithm, genetic)

	if err := s.Ranks.writeHostFiles(c, problem, advice.After.Placement); err != nil {
		return err
	}
	advice.Warnings = c.withIgnoredFlags(advice.Warnings)
	return c.writeWithPage(s.page(), func(out report.Output) error { return report.Ranks(out, s.Algorithm, runs[0].Unit, advice) })
}

func (c *Call) readPrograms(ctx context.Context, first *trace.Run) ([]*trace.Run, error) {
	var runs []*trace.Run
	if first != nil {
		runs = append(runs, first)
	}
	for _, path := range c.Inputs[len(runs):] {
		run, err := c.read(ctx, path)
		if err != nil {
			return nil, err
		}
		if replay.TraitsOf(run).SharesCores {
			return nil, badInput(fmt.Errorf("%s: a workflow has no ranks to place", path))
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// problem puts the programs on the platform's nodes, and reads where they run now.
func (r Ranks) problem(platform sched.Platform, names []string, runs []*trace.Run) (*placement.Problem, error) {
	cluster, err := placement.NewCluster(platform)
	if err != nil {
		return nil, err
	}
	programs, err := r.programs(names, runs)
	if err != nil {
		return nil, err
	}
	problem := &placement.Problem{
		Cluster:       cluster,
		Programs:      programs,
		Exclusive:     r.Exclusive,
		MigrationCost: r.MigrationCost,
		Horizon:       r.Horizon,
	}

	for i, path := range r.CurrentFiles {
		nodes, err := readFile(path, func(name string, file io.Reader) (placement.Placement, error) {
			return cluster.ReadPlacement(name, file, len(programs[i].Loads))
		})
		if err != nil {
			return nil, err
		}
		problem.Current = append(problem.Current, nodes...)
	}

	if err := problem.Check(); err != nil {
		return nil, err
	}
	if r.Rankfile != "" || r.Hostfile != "" {
		return problem, cluster.CheckHostNames()
	}
	return problem, nil
}

func (r Ranks) programs(names []string, runs []*trace.Run) ([]placement.Program, error) {
	var programs []placement.Program
	for i, run := range runs {
		program, err := placement.ProgramOf(names[i], run)
		if err != nil {
			return nil, err
		}
		if run.Unit != runs[0].Unit {
			return nil, fmt.Errorf("%s: its times are not in the unit of the first input", program.Name)
		}
		program.Dependency = r.Dependency
		if r.Priorities != nil {
			program.Priority = r.Priorities[i]
		}
		programs = append(programs, program)
	}
	return programs, nil
}

// searchPlacement leaves some of the time for the replay that checks its result.
func (s *Schedule) searchPlacement(
	ctx context.Context, c *Call, problem *placement.Problem, genetic placement.Genetic, runs []*trace.Run,
) (*placement.Advice, error) {
	ctx, stop := c.startSearch(ctx, s.TimeLimit)
	defer stop()
	search, stopSearch := timelimit.Share(ctx, mainShare)
	defer stopSearch()
	placed := problem.Search(search, genetic, s.Platform.Seed, s.Algorithm)
	wasStopped := search.Err() != nil

	advice := problem.Advise(ctx, runs, placed)
	if problem.Exclusive && advice.After.Excess > 0 {
		return nil, errors.New("no placement was found that gives each rank a processor and does any work; " +
			"the migrations may take longer than the horizon")
	}
	if wasStopped {
		advice.Warnings = append(advice.Warnings, searchStopped("this is the best placement found until then"))
	}
	advice.Warnings = withStop(ctx, advice.Warnings, "the placement may lack its check by a replay")
	return advice, nil
}

// hostFilePath numbers the files of several programs from 1.
func hostFilePath(path string, program, programs int) string {
	if isStandardOutput(path) || programs == 1 {
		return path
	}
	return path + "." + strconv.Itoa(program+1)
}

func (r Ranks) writeHostFiles(c *Call, problem *placement.Problem, placed placement.Placement) error {
	writeEach := func(path string, write func(io.Writer, placement.Placement, int) error) error {
		if path == "" {
			return nil
		}
		for program := range problem.Programs {
			numbered := hostFilePath(path, program, len(problem.Programs))
			if err := c.writeFile(numbered, func(w io.Writer) error { return write(w, placed, program) }); err != nil {
				return err
			}
		}
		return nil
	}
	if err := writeEach(r.Rankfile, problem.WriteRankfile); err != nil {
		return err
	}
	return writeEach(r.Hostfile, problem.WriteHostList)
}
