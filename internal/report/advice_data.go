package report

import (
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
)

type adviceJSON struct {
	outcomeJSON
	Optimal         bool                 `json:"optimal"`
	Bound           *float64             `json:"bound"`
	BoundGap        *float64             `json:"bound_gap"`
	Floor           float64              `json:"floor"`
	FloorRange      *rangeJSON           `json:"floor_range"`
	Sweeps          int                  `json:"sweeps"`
	Effort          float64              `json:"effort"`
	GoalReached     *bool                `json:"goal_reached"`
	PhaseTime       *float64             `json:"phase_time"`
	Recommendations []recommendationJSON `json:"recommendations"`
	IsPlanOfProfile bool                 `json:"same_as_profile"`
	Remedies        []remedyJSON         `json:"remedies"`
	Leaders         []candidateJSON      `json:"profile_leaders"`
	Rescheduling    *reschedulingJSON    `json:"reschedule"`
	PathMethod      *pathMethodJSON      `json:"path_method"`
	Network         *networkJSON         `json:"network"`
	Balance         *balanceJSON         `json:"balance"`
	Waits           []waitJSON           `json:"waits"`
	Bottlenecks     *bottlenecksJSON     `json:"workflow"`
	Requests        *requestsJSON        `json:"requests"`
	Link            *linkJSON            `json:"link"`
	GPU             *gpuLimitsJSON       `json:"gpu"`
	Runs            *runsJSON            `json:"runs"`
	afterJSON
}

type linkJSON struct {
	Busy       float64 `json:"busy_time"`
	HalvedLink float64 `json:"halved_link_gain"`
	HalvedCode float64 `json:"halved_code_gain"`
}

func (a advice) JSON() adviceJSON {
	plan := a.plan
	out := adviceJSON{
		outcomeJSON:     a.outcomeJSON(plan.Prediction),
		Optimal:         plan.Optimal,
		Bound:           plan.Bound,
		BoundGap:        reportdata.GapToBound(plan),
		Floor:           plan.Floor,
		FloorRange:      newRangeJSON(plan.FloorRange, plan.Makespan),
		Sweeps:          plan.Sweeps,
		Effort:          plan.Effort,
		PhaseTime:       plan.PhaseTime,
		Recommendations: a.recommendationsJSON(),
		IsPlanOfProfile: reportdata.IsPlanOfProfile(plan),
		Remedies:        mapped(reportdata.RankedOptions(plan), a.remedyJSON),
		Leaders:         a.candidatesJSON(plan.Leaders, plan.Makespan),
		Rescheduling:    a.reschedulingJSON(),
		PathMethod:      a.pathMethodJSON(),
		Network:         newNetworkJSON(plan.Network),
		Balance:         a.balanceJSON(plan.Balance),
		Waits:           mapped(hidden.Of(plan).Waits, a.waitJSON),
		Bottlenecks:     a.bottlenecksJSON(plan.Bottlenecks),
		Requests:        a.requestsJSON(),
		Link:            (*linkJSON)(plan.Link),
		GPU:             newGPULimitsJSON(hidden.Of(plan).GPU),
		Runs:            a.runsJSON(),
		afterJSON:       a.afterJSON(plan.Prediction),
	}
	if a.options.Goal != nil {
		out.GoalReached = new(!plan.MissesGoal)
	}
	return out
}

type candidateJSON struct {
	typeJSON
	Improvement  float64    `json:"improvement"`
	Source       *string    `json:"source"`
	Limit        float64    `json:"limit"`
	TotalTime    float64    `json:"total_time"`
	CriticalTime float64    `json:"critical_time"`
	GainAlone    *float64   `json:"gain_alone"`
	RangeAlone   *rangeJSON `json:"range_alone"`
	Effort       float64    `json:"effort"`
}

// candidatesJSON takes the makespan that their gains are shares of.
func (w wording) candidatesJSON(candidates []advisor.Candidate, makespan float64) []candidateJSON {
	return mapped(candidates, func(candidate advisor.Candidate) candidateJSON { return w.candidateJSON(candidate, makespan) })
}

func (w wording) candidateJSON(candidate advisor.Candidate, makespan float64) candidateJSON {
	return candidateJSON{
		typeJSON:     w.typeJSON(candidate.Type),
		Improvement:  candidate.Improvement,
		Source:       text.OrNull(candidate.Function.Source()),
		Limit:        candidate.Limit,
		TotalTime:    candidate.Total,
		CriticalTime: candidate.Critical,
		GainAlone:    candidate.GainAlone,
		RangeAlone:   newRangeJSON(candidate.RangeAlone, makespan),
		Effort:       candidate.Effort,
	}
}

func (a advice) CSV() [][]string {
	rows := [][]string{{
		"type", "improvement", "source", "limit", "total_time", "critical_time", "gain_alone", "effort",
		"makespan", "predicted", "gain", "optimal",
	}}
	if a.plan.Range != nil {
		rows[0] = append(rows[0], "least_gain", "most_gain", "least_gain_alone", "most_gain_alone")
	}
	for _, planned := range a.plan.Recommendations {
		row := []string{
			text.CSVText(planned.Type),
			text.CSVNumber(planned.Improvement),
			text.CSVText(planned.Function.Source()),
			text.CSVNumber(planned.Limit),
			text.CSVNumber(planned.Total),
			text.CSVNumber(planned.Critical),
			text.CSVOptional(planned.GainAlone),
			text.CSVNumber(planned.Effort),
			text.CSVNumber(a.plan.Makespan),
			text.CSVNumber(a.plan.Predicted),
			text.CSVNumber(a.plan.Gain()),
			strconv.FormatBool(a.plan.Optimal),
		}
		if a.plan.Range != nil {
			row = slices.Concat(row, rangeCSV(a.plan.Range, a.plan.Makespan), rangeCSV(planned.RangeAlone, a.plan.Makespan))
		}
		rows = append(rows, row)
	}
	return rows
}
