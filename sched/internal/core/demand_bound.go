package core

import (
	"cmp"
	"slices"
)

// DemandBound returns a length that no schedule beats because of the Demands, or 0 if there are none.
// It takes each task at its fastest and at its narrowest, and the edges as free.
func (p *Problem) DemandBound() float64 {
	if p.Demands == nil {
		return 0
	}
	least := Estimates{Cost: p.leastTimes()}
	heads := p.TopLevels(least)
	tails := p.BottomLevels(least)

	bound := 0.0
	var coreUses []use
	usesOn := map[Host][]use{}
	uses := make([][]use, len(p.Demands.Stocks))
	for task, time := range least.Cost {
		bound = max(bound, heads[task]+tails[task])
		u := use{amount: p.Shapes[task].MinCount, before: heads[task], time: time, after: tails[task] - time}
		coreUses = append(coreUses, u)
		host := p.Demands.Host[task]
		usesOn[host] = append(usesOn[host], u)
		for _, hold := range p.Demands.Holds[task] {
			u.amount = hold.Amount
			uses[hold.Resource] = append(uses[hold.Resource], u)
		}
	}

	bound = max(bound, stockBound(coreUses, p.Processors()))
	for host, own := range usesOn {
		bound = max(bound, stockBound(own, host.End-host.First))
	}
	for resource, stock := range p.Demands.Stocks {
		bound = max(bound, stockBound(uses[resource], stock))
	}
	return bound * (1 - Rounding)
}

func (p *Problem) leastTimes() []float64 {
	fastest := slices.Max(p.Speed)
	times := make([]float64, p.Tasks())
	for task, shape := range p.Shapes {
		times[task] = Infinite
		for count := shape.MinCount; count <= shape.MaxCount; count++ {
			times[task] = min(times[task], shape.Time(count)/fastest)
		}
		if p.Table[task] != nil {
			times[task] = slices.Min(p.Table[task])
		}
	}
	return times
}

// use is a task's amount of one stock, for some time, with what must pass before and after that.
type use struct {
	amount              int
	before, time, after float64
}

// stockBound looks at the tasks that hold at least some amount, for each such amount. Their area must fit the stock,
// and only so many of them run at once: of tasks that hold 36 units out of 64, one.
func stockBound(uses []use, stock int) float64 {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.amount, a.amount) })
	var bound, time, area float64
	before, after := Infinite, Infinite
	for _, u := range uses {
		time += u.time
		area += float64(u.time * float64(u.amount)) // the conversion forbids fusing, as in Shape.Time
		before = min(before, u.before)
		after = min(after, u.after)
		atOnce := stock / u.amount
		bound = max(bound, before+max(area/float64(stock), time/float64(atOnce))+after)
	}
	return bound
}
