package report

import (
	"strconv"

	"github.com/pathtune/pathtune/advisor"
)

type adviceJSON struct {
	outcomeJSON
	Optimal         bool            `json:"optimal"`
	Bound           *float64        `json:"bound"`
	Floor           float64         `json:"floor"`
	Sweeps          int             `json:"sweeps"`
	Effort          float64         `json:"effort"`
	GoalReached     *bool           `json:"goal_reached"`
	PhaseTime       *float64        `json:"phase_time"`
	Recommendations []candidateJSON `json:"recommendations"`
	Leaders         []candidateJSON `json:"profile_leaders"`
	Loop            *loopJSON       `json:"reschedule"`
	Steps           *stepsJSON      `json:"path_method"`
	Network         *networkJSON    `json:"network"`
	Balance         *balanceJSON    `json:"balance"`
	Workflow        *workflowJSON   `json:"workflow"`
	Link            *linkJSON       `json:"link"`
	Runs            *runsJSON       `json:"runs"`
	afterJSON
}

type candidateJSON struct {
	Type         string   `json:"type"`
	Improvement  float64  `json:"improvement"`
	Source       *string  `json:"source"`
	Limit        float64  `json:"limit"`
	TotalTime    float64  `json:"total_time"`
	CriticalTime float64  `json:"critical_time"`
	GainAlone    *float64 `json:"gain_alone"`
	Effort       float64  `json:"effort"`
}

func candidatesJSON(candidates []advisor.Candidate) []candidateJSON {
	list := make([]candidateJSON, len(candidates))
	for i, c := range candidates {
		list[i] = candidateJSON{c.Type, c.Improvement, optional(c.Function.Source()), c.Limit, c.Total, c.Critical, c.GainAlone, c.Effort}
	}
	return list
}

func (a advice) JSON() adviceJSON {
	var goalReached *bool
	if a.options.Goal != nil {
		goalReached = new(!a.MissesGoal)
	}
	return adviceJSON{
		Effort: a.Effort, GoalReached: goalReached, PhaseTime: a.PhaseTime, Loop: a.loopJSON(), Steps: a.stepsJSON(), Network: newNetworkJSON(a.Network), Balance: newBalanceJSON(a.Balance),
		Workflow: a.workflowJSON(a.Headroom), Link: newLinkJSON(a.Link), Runs: a.runsJSON(),
		outcomeJSON: a.outcomeJSON(a.Prediction), Optimal: a.Optimal, Bound: a.Bound, Floor: a.Floor, Sweeps: a.Sweeps,
		Recommendations: candidatesJSON(a.Recommendations), Leaders: candidatesJSON(a.Leaders), afterJSON: newAfterJSON(a.Prediction),
	}
}

func (a advice) CSV() [][]string {
	rows := [][]string{{"type", "improvement", "source", "limit", "total_time", "critical_time", "gain_alone", "effort", "makespan", "predicted", "gain", "optimal"}}
	for _, r := range a.Recommendations {
		rows = append(rows, []string{
			CSVText(r.Type), CSVNumber(r.Improvement), CSVText(r.Function.Source()), CSVNumber(r.Limit), CSVNumber(r.Total), CSVNumber(r.Critical),
			CSVOptional(r.GainAlone), CSVNumber(r.Effort), CSVNumber(a.Makespan), CSVNumber(a.Predicted), CSVNumber(a.Gain()), strconv.FormatBool(a.Optimal),
		})
	}
	return rows
}
