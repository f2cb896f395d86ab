package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/placement"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/trace"
)

// Ranks writes a placement of programs on nodes. The unit is that of their times.
func Ranks(out Output, algorithm, unit string, a *placement.Advice) error {
	return Write(out, placedRanks{a, algorithm, unit}, a.Warnings)
}

type placedRanks struct {
	*placement.Advice
	algorithm, unit string
}

var limitWords = map[placement.Limit]string{
	placement.ByCPU: "its share of a node", placement.ByNode: "its node's line", placement.ByNetwork: "a hub or line", placement.ByBalance: "its own work and waiting",
}

func (p placedRanks) Document() *Document {
	d, against := begin(p.Warnings), "filling the nodes in order, as mpirun does"
	if p.Current != nil {
		against = "the current placement"
	}
	second := "The replay was interrupted."
	if gain, ok := p.ReplayedGain(); ok {
		second = fmt.Sprintf("Replaying the traces there gains %s, so the two are %.1f points apart.", units.Percent(gain), 100*math.Abs(gain-p.Gain()))
	}
	d.Say("With %s, the model gains %s against %s. %s", p.algorithm, units.Percent(p.Gain()), against, second)
	change := func(before, after float64) string {
		return units.Time(before, p.unit) + " → " + units.Time(after, p.unit)
	}
	d.show([]string{"Program", "Limited by", "Model", "Replay"}, 2, len(p.Programs), func(i int) []string {
		after, replayed := p.After.Programs[i], ""
		if _, ok := p.ReplayedGain(); ok {
			replayed = change(p.ReplayedBefore[i], p.ReplayedAfter[i])
		}
		return []string{p.Programs[i].Name, fmt.Sprintf("rank %d: %s", after.Rank, limitWords[after.Limit]), change(p.Before.Programs[i].Time, after.Time), replayed}
	})
	d.illustrate(p.timeBars)
	p.showNodes(d)
	if moved := p.migrations(); p.Current != nil && p.MigrationCost > 0 {
		d.Say("That is %s of %s each, which the gain over %s allows for.", units.Count(moved, "migration"), units.Time(p.MigrationCost, p.unit), units.Time(p.Horizon, p.unit))
	} else if p.Current != nil {
		d.Say("That is %s, at no cost.", units.Count(moved, "migration"))
	}
	d.Say("Assumed: the recorded times are those at speed 1, and the programs run side by side for good. The search proves nothing.")
	return d
}

func (p placedRanks) timeBars() page.Block {
	bars := &page.Bars{Title: "Each program's time in the model", Keys: []page.Key{{Name: "Before", Colour: page.OtherCode}, {Name: "After"}}}
	for i, program := range p.Programs {
		row := page.BarRow{Label: program.Name}
		for j, time := range []float64{p.Before.Programs[i].Time, p.After.Programs[i].Time} {
			row.Bars = append(row.Bars, page.Bar{Key: bars.Keys[j], Value: time, Text: units.Time(time, p.unit)})
		}
		bars.Rows = append(bars.Rows, row)
	}
	return page.Block{Bars: bars}
}

func (p placedRanks) migrations() (count int) {
	for _, program := range p.After.Programs {
		count += program.Migrations
	}
	return count
}

func (p placedRanks) showNodes(d *Document) {
	var rows [][]string
	parts := p.Split(p.After.Placement)
	for index, node := range p.Nodes {
		for i, nodes := range parts {
			if list := rangesOf(nodes, int32(index)); list != "" {
				rows = append(rows, []string{node.Name, p.Programs[i].Name, list})
			}
		}
	}
	d.show([]string{"Node", "Program", "Ranks"}, 3, len(rows), func(i int) []string { return rows[i] })
}

// rangesOf lists the ranks on a node, as in "0-3, 7".
func rangesOf(nodes placement.Placement, node int32) string {
	var parts []string
	for rank := 0; rank < len(nodes); rank++ {
		first := rank
		for nodes[first] == node && rank+1 < len(nodes) && nodes[rank+1] == node {
			rank++
		}
		if rank > first {
			parts = append(parts, fmt.Sprint(first, "-", rank))
		} else if nodes[first] == node {
			parts = append(parts, strconv.Itoa(rank))
		}
	}
	return strings.Join(parts, ", ")
}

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
	out := ranksJSON{Algorithm: p.algorithm, Unit: optional(p.unit), WorkBefore: p.Before.Work, Work: p.After.Work, Gain: p.Gain(), Warnings: ListOf(p.Warnings)}
	for i, nodes := range p.Split(p.After.Placement) {
		after := p.After.Programs[i]
		program := programJSON{
			Input: p.Programs[i].Name, Priority: p.Programs[i].Priority, TimeBefore: p.Before.Programs[i].Time, Time: after.Time,
			Limit: after.Limit, LimitingRank: after.Rank, Migrations: after.Migrations,
		}
		if gain, ok := p.ReplayedGain(); ok {
			out.ReplayedGain, program.ReplayedBefore, program.Replayed = &gain, &p.ReplayedBefore[i], &p.ReplayedAfter[i]
		}
		for _, node := range nodes {
			program.Nodes = append(program.Nodes, p.Nodes[node].Name)
		}
		out.Programs = append(out.Programs, program)
	}
	return out
}

func (p placedRanks) CSV() [][]string {
	rows := [][]string{{"input", "rank", "node"}}
	for _, program := range p.JSON().Programs {
		for rank, node := range program.Nodes {
			rows = append(rows, []string{CSVText(program.Input), strconv.Itoa(rank), CSVText(node)})
		}
	}
	return rows
}
