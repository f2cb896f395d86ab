package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/report/document"
)

// Ranks writes a placement of programs on nodes. The unit is that of their times.
func Ranks(out Output, algorithm, unit string, placed *placement.Advice) error {
	return Write(out, placedRanks{placed: placed, algorithm: algorithm, unit: unit}, placed.Warnings)
}

type placedRanks struct {
	placed    *placement.Advice
	algorithm string
	unit      string
}

var limitWords = map[placement.Limit]string{
	placement.ByCPU:     "its share of a node",
	placement.ByNode:    "its node's line",
	placement.ByNetwork: "a hub or line",
	placement.ByBalance: "its own work and waiting",
}

func (p placedRanks) time(value float64) string { return units.Time(value, p.unit) }

func (p placedRanks) Document() *document.Document {
	doc := newDocument(p.placed.Warnings)
	doc.Say(joinSentences(p.verdict(), p.check()))
	p.showPrograms(doc)
	p.showNodes(doc)
	if p.placed.Current != nil {
		doc.Say(p.migrations())
	}
	doc.Say(assumedOfRanks)
	return doc
}

func (p placedRanks) Page() *document.Document {
	doc := newDocument(p.placed.Warnings)
	doc.Add(document.Verdict(p.verdict()))
	doc.Say(p.check())
	doc.Add(document.Heading("Each program, before and after"))
	p.showPrograms(doc)
	doc.Add(p.timeBars())
	doc.Add(document.Heading("The ranks of each node"))
	p.showNodes(doc)
	if p.placed.Current != nil {
		doc.Say(p.migrations())
	}
	doc.Say(assumedOfRanks)
	return doc
}

const assumedOfRanks = "Assumed: the recorded times are those at speed 1, and the programs run side by side for good. " +
	"The search proves nothing."

func (p placedRanks) verdict() string {
	baseline := "filling the nodes in order, as mpirun does"
	if p.placed.Current != nil {
		baseline = "the current placement"
	}
	return fmt.Sprintf("With %s, the model gains %s against %s.", p.algorithm, units.Percent(p.placed.Gain()), baseline)
}

func (p placedRanks) check() string {
	replayed, isReplayed := p.placed.ReplayedGain()
	if !isReplayed {
		return "There was no time left to replay the traces there."
	}
	return fmt.Sprintf("Replaying the traces there gains %s, so the two are %s apart.",
		units.Percent(replayed), percentagePoints(replayed-p.placed.Gain()))
}

func (p placedRanks) showPrograms(doc *document.Document) {
	placed := p.placed
	_, isReplayed := placed.ReplayedGain()
	change := func(before, after float64) string { return p.time(before) + " → " + p.time(after) }

	columns := document.Columns{Text: []string{"Program", "Limited by"}, Numbers: []string{"Model", "Replay"}}
	doc.AddTable(columns, len(placed.Programs), func(i int) []string {
		after := placed.After.Programs[i]
		limit := fmt.Sprintf("rank %d: %s", after.Rank, limitWords[after.Limit])
		replayed := ""
		if isReplayed {
			replayed = change(placed.ReplayedBefore[i], placed.ReplayedAfter[i])
		}
		return []string{placed.Programs[i].Name, limit, change(placed.Before.Programs[i].Time, after.Time), replayed}
	})
}

func (p placedRanks) timeBars() document.Bars {
	bar := func(key document.Key, time float64) document.Bar {
		return document.Bar{Key: key, Value: time, Text: p.time(time)}
	}

	bars := document.Bars{Title: "Each program's time in the model", Keys: []document.Key{beforeKey, afterKey}}
	for i, program := range p.placed.Programs {
		bars.Rows = append(bars.Rows, document.BarRow{
			Label: program.Name,
			Bars:  []document.Bar{bar(beforeKey, p.placed.Before.Programs[i].Time), bar(afterKey, p.placed.After.Programs[i].Time)},
		})
	}
	return bars
}

func (p placedRanks) showNodes(doc *document.Document) {
	var rows [][]string
	byProgram := p.placed.Split(p.placed.After.Placement)
	for index, node := range p.placed.Nodes {
		for i, nodeOfRank := range byProgram {
			if ranks := ranksOn(nodeOfRank, int32(index)); ranks != "" {
				rows = append(rows, []string{node.Name, p.placed.Programs[i].Name, ranks})
			}
		}
	}
	doc.AddTable(document.Columns{Text: []string{"Node", "Program", "Ranks"}}, len(rows), func(i int) []string { return rows[i] })
}

// ranksOn lists the ranks on a node, as in "0-3, 7".
func ranksOn(nodeOfRank placement.Placement, node int32) string {
	var ranges []string
	for rank := 0; rank < len(nodeOfRank); rank++ {
		if nodeOfRank[rank] != node {
			continue
		}
		first := rank
		for rank+1 < len(nodeOfRank) && nodeOfRank[rank+1] == node {
			rank++
		}
		if rank > first {
			ranges = append(ranges, fmt.Sprintf("%d-%d", first, rank))
		} else {
			ranges = append(ranges, strconv.Itoa(rank))
		}
	}
	return strings.Join(ranges, ", ")
}

// migrations says what it takes to get from the current placement to the new one.
func (p placedRanks) migrations() string {
	count := 0
	for _, program := range p.placed.After.Programs {
		count += program.Migrations
	}
	moves := units.Count(count, "migration")
	if p.placed.MigrationCost > 0 {
		return fmt.Sprintf("That is %s of %s each, which the gain over %s allows for.",
			moves, p.time(p.placed.MigrationCost), p.time(p.placed.Horizon))
	}
	return fmt.Sprintf("That is %s, at no cost.", moves)
}
