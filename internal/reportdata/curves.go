package reportdata

import (
	"context"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/taskgraph"
)

const (
	// replayBudget is how many tasks may be swept for the samples, and again for the bound. It is a count, so that a report repeats.
	replayBudget = 500_000_000
	dealingCost  = 30 // sweeps
	rounding     = 1e-9
)

// alone returns the makespan if only the leader changes.
func (s *Overview) alone(leader Leader, share float64) float64 {
	if share == 0 || leader.Critical == 0 && s.Replay.Traits().KeepsOrder {
		return s.Subject.Graph.Makespan()
	}
	improvement := make([]float64, s.Types.Len())
	improvement[leader.Type] = share
	return s.Replay.Makespan(improvement)
}

func (s *Overview) gainAt(predicted float64) float64 {
	gain := advisor.Prediction{Makespan: s.Subject.Graph.Makespan(), Predicted: predicted}.Gain()
	if math.Abs(gain) <= rounding {
		return 0
	}
	return gain
}

// sample takes the finest steps that the budget allows.
func (s *Overview) sample() {
	cost := s.Subject.Graph.Len() * len(s.Leaders)
	if !s.Replay.Traits().KeepsOrder {
		cost *= dealingCost
	}
	for _, s.Step = range []int{1, 2, 5, 10} {
		if 100/s.Step*cost <= replayBudget {
			break
		}
	}
	for i := range s.Leaders {
		leader := &s.Leaders[i]
		for percent := 0; percent <= 100; percent += s.Step {
			share := float64(percent) / 100
			makespan := s.alone(*leader, share)
			if leader.Samples = append(leader.Samples, makespan); s.AreCurvesSampled {
				leader.Curve = append(leader.Curve, advisor.CurvePoint{Improvement: share, Predicted: makespan})
			}
		}
	}
}

// findCurves gives the leaders their exact corners where those are few and quick to find, and else sets AreCurvesSampled.
func (s *Overview) findCurves(ctx context.Context, by taskgraph.By) {
	const mostTasks, mostCorners = 20_000, 500
	s.AreCurvesSampled = !s.Replay.Traits().KeepsOrder || s.Subject.Graph.Len() > mostTasks
	var exact [][]advisor.CurvePoint
	for i := 0; i < len(s.Leaders) && !s.AreCurvesSampled; i++ {
		curve, err := advisor.GainCurve(ctx, s.Subject, by, s.Types.Name(s.Leaders[i].Type))
		if s.AreCurvesSampled = err != nil || curve.MaxError > 0 || len(curve.Points) > mostCorners; s.AreCurvesSampled {
			return
		}
		exact = append(exact, curve.Points)
	}
	for i, points := range exact {
		s.Leaders[i].Curve = points
	}
}

// StopsPaying returns the first point of the leader's curve beyond which a percent gains under a fifth of what it did at best.
// That is the first point if it gains nothing, and the last if it pays to the end.
func (l Leader) StopsPaying() advisor.CurvePoint {
	const worthwhile = 0.2
	bestRate := func(from int) (rate float64) {
		start := l.Curve[from]
		for _, later := range l.Curve[from+1:] {
			if saved := start.Predicted - later.Predicted; saved > rounding*start.Predicted {
				rate = max(rate, saved/(later.Improvement-start.Improvement))
			}
		}
		return rate
	}
	stop, enough := 0, worthwhile*bestRate(0)
	for bestRate(stop) > enough {
		stop++
	}
	return l.Curve[stop]
}
