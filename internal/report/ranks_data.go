package report

import (
	"strconv"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/trace"
)

type ranksJSON struct {
	Algorithm    string          `json:"algorithm"`
	Unit         *string         `json:"unit"`
	WorkBefore   float64         `json:"work_before"`
	Work         float64         `json:"work"`
	Gain         float64         `json:"gain"`
	ReplayedGain *float64        `json:"replayed_gain"`
	Programs     []programJSON   `json:"programs"`
	Warnings     []trace.Warning `json:"warnings"`
}

type programJSON struct {
	Input          string          `json:"input"`
	Priority       float64         `json:"priority"`
	TimeBefore     float64         `json:"time_before"`
	Time           float64         `json:"time"`
	ReplayedBefore *float64        `json:"replayed_before"`
	Replayed       *float64        `json:"replayed"`
	Limit          placement.Limit `json:"limit"`
	LimitingRank   int             `json:"limiting_rank"`
	Migrations     int             `json:"migrations"`
	Nodes          []string        `json:"nodes"`
}

func (p placedRanks) JSON() ranksJSON {
	placed := p.placed
	out := ranksJSON{
		Algorithm:  p.algorithm,
		Unit:       text.OrNull(p.unit),
		WorkBefore: placed.Before.Work,
		Work:       placed.After.Work,
		Gain:       placed.Gain(),
		Warnings:   text.OrEmpty(placed.Warnings),
	}
	if gain, isReplayed := placed.ReplayedGain(); isReplayed {
		out.ReplayedGain = &gain
	}

	for i, nodeOfRank := range placed.Split(placed.After.Placement) {
		after := placed.After.Programs[i]
		program := programJSON{
			Input:        placed.Programs[i].Name,
			Priority:     placed.Programs[i].Priority,
			TimeBefore:   placed.Before.Programs[i].Time,
			Time:         after.Time,
			Limit:        after.Limit,
			LimitingRank: after.Rank,
			Migrations:   after.Migrations,
			Nodes:        mapped(nodeOfRank, func(node int32) string { return placed.Nodes[node].Name }),
		}
		if out.ReplayedGain != nil {
			program.ReplayedBefore = &placed.ReplayedBefore[i]
			program.Replayed = &placed.ReplayedAfter[i]
		}
		out.Programs = append(out.Programs, program)
	}
	return out
}

func (p placedRanks) CSV() [][]string {
	rows := [][]string{{"input", "rank", "node"}}
	for _, program := range p.JSON().Programs {
		for rank, node := range program.Nodes {
			rows = append(rows, []string{text.CSVText(program.Input), strconv.Itoa(rank), text.CSVText(node)})
		}
	}
	return rows
}
