package reportdata

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// All are judgements.
const (
	// mostFrames is about as many as can be told apart on a screen.
	mostFrames = 400
	// mostFunctions is how many are described. Each may take a few kilobytes of the page.
	mostFunctions = 100
	// mostGains is for how many of them the gain is worked out, if the budget allows.
	mostGains = 40
)

// Code is a program's time by call path, and what is known of its functions.
type Code struct {
	Root *diagnose.CallNode
	Tree FoldedTree
	// Functions has those of the plan first, and then those of the Tree by their time on the critical path.
	Functions []FunctionFacts
	// Gains has the sum of the gains alone at and below each node. A function's is divided among its nodes as its time is.
	Gains map[*diagnose.CallNode]float64
}

// FunctionFacts is one function, with the libraries that are charged to it.
type FunctionFacts struct {
	taskgraph.Function
	diagnose.Times
	// Index is that in the graph's call tree.
	Index     int
	IsPlanned bool
	// Gain is that at its Limit, alone. It is nil where it was not worked out.
	Gain   *float64
	Limit  float64
	Inside diagnose.Inside
	// Evidence is only looked for in the plan's functions.
	Evidence []diagnose.Evidence
}

// HasLines reports whether any function has hot lines. The code may be nil.
func (c *Code) HasLines() bool {
	return c != nil && slices.ContainsFunc(c.Functions, func(facts FunctionFacts) bool { return len(facts.Inside.Lines) > 0 })
}

// findCode takes the limit of a function for which the plan has none, since its types are lines, tasks or the like.
func (o *Overview) findCode(ctx context.Context, usualLimit float64) *Code {
	g := o.Subject.Graph
	if !o.Subject.Pinned && !diagnose.HasCallPaths(g) || o.Makespan() == 0 {
		return nil
	}
	code := &Code{Root: diagnose.CallTreeOf(g), Gains: map[*diagnose.CallNode]float64{}}
	code.Tree = foldTree(code.Root, mostFrames)

	model := o.model
	limits := hidden.Of(o.Plan).LimitByType
	if o.by != taskgraph.ByFunction {
		model = replay.ModelOf(o.Subject, g.Types(taskgraph.ByFunction))
		limits = slices.Repeat([]float64{usualLimit}, model.Types().Len())
	}
	code.Functions = o.describeFunctions(code, limits)
	o.findGains(ctx, code.Functions, model)
	o.lookInside(code.Functions)

	factsOf := map[int]FunctionFacts{}
	for _, facts := range code.Functions {
		factsOf[facts.Index] = facts
	}
	code.sumGains(code.Root, factsOf)
	return code
}

func (o *Overview) describeFunctions(code *Code, limits []float64) []FunctionFacts {
	functions := o.Subject.Graph.Calls().Functions
	times := make([]diagnose.Times, len(functions))
	for _, row := range WholeTree(code.Root) {
		times[row.Charged] = times[row.Charged].Plus(row.Own)
	}

	placeInPlan := map[string]int{} // counted from the end, and 0 for none
	for place, planned := range slices.Backward(o.Plan.Recommendations) {
		placeInPlan[planned.Function.Name] = len(o.Plan.Recommendations) - place
	}
	isShown := make([]bool, len(functions))
	for _, row := range code.Tree.Rows {
		isShown[row.Charged] = true
	}

	var chosen []int
	for index, function := range functions {
		if function.Kind == taskgraph.Code && (isShown[index] || placeInPlan[function.Name] > 0) {
			chosen = append(chosen, index)
		}
	}
	chosen = largestFirst(chosen, func(index int) float64 { return times[index].Total })
	chosen = largestFirst(chosen, func(index int) float64 { return times[index].Critical })
	chosen = largestFirst(chosen, func(index int) float64 { return float64(placeInPlan[functions[index].Name]) })

	var all []FunctionFacts
	for _, index := range chosen[:min(len(chosen), mostFunctions)] {
		function := functions[index]
		isPlanned := placeInPlan[function.Name] > 0
		all = append(all, FunctionFacts{Function: function, Times: times[index], Index: index, IsPlanned: isPlanned, Limit: limits[index]})
	}
	return all
}

// findGains takes a model by function.
func (o *Overview) findGains(ctx context.Context, functions []FunctionFacts, model replay.Model) {
	affordable := min(mostGains, replay.Affordable(o.model, sideBudget))
	for i := range functions {
		facts := &functions[i]
		leader := slices.IndexFunc(o.Leaders, func(leader Leader) bool { return model == o.model && leader.Type == facts.Index })
		switch {
		case leader >= 0:
			facts.Gain = &o.Leaders[leader].Gain
		case facts.Total == 0 || facts.Critical == 0 && o.keepsOrder:
			facts.Gain = new(0.0)
		case affordable > 0 && ctx.Err() == nil:
			affordable--
			shares := make([]float64, model.Types().Len())
			shares[facts.Index] = facts.Limit
			facts.Gain = new(o.gainAt(model.Makespan(shares)))
		}
	}
}

// lookInside keeps what the plan has found, since that allows for the paths that lead once it is done.
func (o *Overview) lookInside(functions []FunctionFacts) {
	var indices []int
	for _, facts := range functions {
		indices = append(indices, facts.Index)
	}
	insides := diagnose.InsidesOf(o.Subject.Graph, indices)

	explanation := hidden.Of(o.Plan).Explanation
	for i := range functions {
		facts := &functions[i]
		facts.Inside = insides[i]
		for place, planned := range o.Plan.Recommendations {
			if planned.Function.Name != facts.Name {
				continue
			}
			if o.by == taskgraph.ByFunction && place < len(explanation.Insides) {
				facts.Inside = explanation.Insides[place]
			}
			isOfOther := func(evidence diagnose.Evidence) bool { return evidence.Type != planned.Type }
			facts.Evidence = append(facts.Evidence, slices.DeleteFunc(slices.Clone(explanation.Evidence), isOfOther)...)
		}
	}
}

func (c *Code) sumGains(node *diagnose.CallNode, factsOf map[int]FunctionFacts) {
	if facts := factsOf[node.Charged]; facts.Gain != nil && *facts.Gain > 0 {
		share := node.Own.Total / facts.Total
		if facts.Critical > 0 {
			share = node.Own.Critical / facts.Critical
		}
		c.Gains[node] = *facts.Gain * share
	}
	for _, callee := range node.Callees {
		c.sumGains(callee, factsOf)
		c.Gains[node] += c.Gains[callee]
	}
}
