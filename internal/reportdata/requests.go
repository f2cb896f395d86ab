package reportdata

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/requests"
)

// noteworthyRange is the share of the run by which another order must be slower to be told, as for the warning order_sensitive.
const noteworthyRange = 0.02

// RequestsOf returns nil unless the record shows what the run's tasks used.
func RequestsOf(plan *advisor.Plan) *requests.Comparison { return hidden.Of(plan).Requests }

// HangsOnOrder reports whether advised requests gain notably less if the engine serves waiting tasks in another order.
func HangsOnOrder(advice *requests.Advice) bool {
	return advice.Slowest-advice.Predicted > noteworthyRange*advice.Makespan
}

// RemediesBesideRequests sets asking for less beside tuning and more cores. The plan must have requests.
func RemediesBesideRequests(plan *advisor.Plan) []Remedy {
	remedies := remediesOfRequests(plan)
	if plan.Loop == nil { // a loop has a table of its own
		remedies = append([]Remedy{{Kind: TuningAlone, Makespan: plan.Predicted}}, remedies...)
	}
	if plan.Bottlenecks != nil {
		remedies = append(remedies, Remedy{Kind: EnoughCores, Makespan: WithEnoughCores(plan)})
		remedies = append(remedies, remediesOfLimits(plan)...)
	}
	return remedies
}

// remediesOfRequests is empty if asking for less gains nothing.
func remediesOfRequests(plan *advisor.Plan) []Remedy {
	comparison := RequestsOf(plan)
	if comparison == nil || comparison.IsEmpty() {
		return nil
	}
	return []Remedy{{Kind: AskingForLess, Makespan: comparison.Predicted}, {Kind: TuningAndAskingForLess, Makespan: comparison.WithTuning}}
}
