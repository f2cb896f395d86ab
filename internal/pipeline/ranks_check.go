package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/placement"
)

// highestPriority keeps the sum of the programs' weighted speeds far from overflow.
const highestPriority = 1e100

// checkRanks refuses what does not go with placing ranks, and returns the settings of the genetic algorithm.
func (s *Schedule) checkRanks(c *Call, platforms int) (placement.Genetic, error) {
	genetic := s.geneticSettings(c.Flags)
	if err := s.checkRankFlags(c.Flags, platforms); err != nil {
		return genetic, err
	}
	if err := s.Ranks.checkPrograms(c.Flags, len(c.Inputs)); err != nil {
		return genetic, err
	}
	if err := s.checkRankOutputs(c); err != nil {
		return genetic, err
	}
	return genetic, genetic.Check()
}

func (s *Schedule) checkRankFlags(flags Flags, platforms int) error {
	sharedWithEMTS := []string{"generations", "mutation"}
	onlyForEMTS := slices.DeleteFunc(slices.Clone(EvolutionFlags), func(name string) bool { return slices.Contains(sharedWithEMTS, name) })
	flagForTasks := flags.firstOf(slices.Concat([]string{"stage"}, onlyForEMTS, TimeModelFlags)...)
	flagForGenetic := flags.firstOf(slices.Concat(sharedWithEMTS, geneticFlags)...)

	switch {
	case !slices.Contains(placement.Algorithms, s.Algorithm):
		return fmt.Errorf("ranks are placed by one of %v, and not by %s", placement.Algorithms, s.Algorithm)
	case platforms != 1:
		return errors.New("placing ranks needs one cluster, from --platform")
	case flags.Has("output") && !outfile.IsPage(s.File):
		return errors.New("for placing ranks, -o writes only a page, whose name ends in .html; --rankfile writes the placement")
	case flagForTasks != "":
		return fmt.Errorf("--%s is not for placing ranks", flagForTasks)
	case flagForGenetic != "" && s.Algorithm != "genetic" && s.Algorithm != defaultAlgorithm:
		return fmt.Errorf("--%s is for the algorithm genetic", flagForGenetic)
	}
	return nil
}

// checkPrograms checks the settings that are given for each program, and those of migration.
func (r Ranks) checkPrograms(flags Flags, programs int) error {
	isOutOfRange := func(priority float64) bool { return !(priority > 0 && priority < highestPriority) }
	if r.Priorities != nil && (len(r.Priorities) != programs || slices.ContainsFunc(r.Priorities, isOutOfRange)) {
		return errors.New("--priority needs one number above 0 for each INPUT")
	}
	if r.CurrentFiles != nil && len(r.CurrentFiles) != programs {
		return errors.New("--current needs one file for each INPUT")
	}

	hasAllOfMigration := flags.Has("migration-cost") && r.Horizon > 0 && r.CurrentFiles != nil
	if flags.Has("migration-cost", "horizon") && !hasAllOfMigration {
		return errors.New("--migration-cost and a --horizon above 0 go together, and with --current")
	}
	return nil
}

func (s *Schedule) checkRankOutputs(c *Call) error {
	outputs := []string{s.File}
	for program := range c.Inputs {
		rankfile := hostFilePath(s.Ranks.Rankfile, program, len(c.Inputs))
		hostfile := hostFilePath(s.Ranks.Hostfile, program, len(c.Inputs))
		if err := c.checkSideOutput(rankfile); err != nil {
			return err
		}
		if err := c.checkSideOutput(hostfile); err != nil {
			return err
		}
		c.warnOfEnding(rankfile, "a rankfile")
		c.warnOfEnding(hostfile, "a host list")
		outputs = append(outputs, rankfile, hostfile)
	}
	return checkDistinct(outputs)
}

// geneticSettings completes the settings with the flags that they share with EMTS.
func (s *Schedule) geneticSettings(flags Flags) placement.Genetic {
	genetic := s.Ranks.Genetic
	if flags.Has("mutation") {
		genetic.MutationRate = s.Evolution.Mutation
	}

	const untilStopped = 0
	const outOfRange = -1
	switch {
	case flags.Has("generations") && s.Evolution.Generations == 0:
		genetic.Generations = outOfRange // Whoever types 0 does not mean a search without end.
	case flags.Has("generations"):
		genetic.Generations = s.Evolution.Generations
	case flags.Has("time-limit") && s.Algorithm == "genetic":
		genetic.Generations = untilStopped
	}
	return genetic
}
