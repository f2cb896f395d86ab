package advisor

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// GainByCount is the best gain from one type, from two, and so on.
type GainByCount struct {
	Makespan float64
	Model    Model
	// Floor is the makespan with every type at its limit. The choices end when they reach it.
	Floor float64
	// Choices has the best of one type first, then the best of two.
	Choices  []Choice
	Warnings []trace.Warning
}

// Choice is the best choice of so many types, or of fewer if those do as well.
type Choice struct {
	Types     []string
	Predicted float64
	Optimal   bool
	// Added and Dropped take the place of Types in FindChangesByCount. They say how it differs from the choice before.
	Added, Dropped []string
}

// FindGainByCount goes up to options.Top types, or with 0 to the floor. Of the options it uses only By and the limits besides.
func FindGainByCount(ctx context.Context, run *trace.Run, options Options) (*GainByCount, error) {
	gains, err := FindChangesByCount(ctx, run, options)
	if gains == nil {
		return nil, err
	}
	types := []string{}
	for i, choice := range gains.Choices {
		types = slices.Grow(slices.Clone(types), len(choice.Added))
		types = slices.DeleteFunc(types, func(name string) bool { return slices.Contains(choice.Dropped, name) })
		for _, name := range choice.Added {
			place, _ := slices.BinarySearch(types, name)
			types = slices.Insert(types, place, name)
		}
		gains.Choices[i] = Choice{Types: types, Predicted: choice.Predicted, Optimal: choice.Optimal}
	}
	return gains, err
}

// FindChangesByCount is FindGainByCount with each choice told by its changes. Thousands of whole ones take quadratic memory.
func FindChangesByCount(ctx context.Context, run *trace.Run, options Options) (*GainByCount, error) {
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	s, err := newSearch(run, options, replay.ModelOf)
	if err != nil {
		return nil, err
	}

	best, err := s.BestByCount(ctx, cmp.Or(options.Top, optimize.AnyNumber))
	gains := &GainByCount{
		Makespan: s.Makespan(),
		Model:    modelName(s.model.Traits().KeepsOrder),
		Floor:    best.Floor,
		Choices:  convert(best.Selections, s.describeSelection),
		Warnings: slices.Concat(diagnose.Warnings(run), s.warnings),
	}

	if best.IsCutShort {
		outcome := "further rows are missing"
		switch {
		case gains.Model == Redispatched:
			outcome = "the last row is the best found until then"
		case !gains.Choices[len(gains.Choices)-1].Optimal:
			outcome = "the last row is not proved best"
		}
		gains.Warnings = append(gains.Warnings, stopWarning(ctx, outcome))
	}
	return gains, err
}

func (s *search) describeSelection(next optimize.NextSelection) Choice {
	namesOf := func(types []int) []string { return slices.Sorted(slices.Values(convert(types, s.Types().Name))) }
	return Choice{Predicted: next.Makespan, Optimal: next.IsProved, Added: namesOf(next.Added), Dropped: namesOf(next.Dropped)}
}
