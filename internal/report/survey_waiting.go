package report

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/taskgraph"
)

// rankTime is how a processor spends the run: by kind, and then waiting.
type rankTime struct {
	name  string
	times [4]float64
}

const waitingIndex = 3

func rankTimes(t *replay.Timetable, count int) []rankTime {
	ranks, ends := make([]rankTime, count), make([]float64, count)
	kinds := make([]taskgraph.Kind, t.Types.Len())
	for k := range kinds {
		kinds[k] = t.Types.Function(k).Kind
	}
	for task := range t.Types.Graph().Tasks() {
		if lane := t.Types.Graph().Processor(task); lane != taskgraph.None {
			rank := &ranks[lane]
			rank.times[waitingIndex] += max(t.Start[task]-ends[lane], 0)
			ends[lane] = t.Start[task]
			for piece := range t.Pieces(task) {
				rank.times[kinds[piece.Type]], ends[lane] = rank.times[kinds[piece.Type]]+piece.Duration, piece.Start+piece.Duration
			}
		}
	}
	for lane := range ranks {
		ranks[lane].name = t.Lanes[lane]
	}
	return ranks
}

func (r surveyPage) showWaiting(d *Document, before *replay.Timetable) {
	const mostRows, extremes = 32, 5
	processors := r.run.Graph.Processors()
	if r.traits().SharesCores || len(processors) < 2 || before.Makespan == 0 || !slices.Equal(before.Lanes[:min(len(before.Lanes), len(processors))], processors) {
		return
	}
	ranks, noun := rankTimes(before, len(processors)), "processor"
	title := "Waiting by processor"
	if r.run.Pinned && graph.Of(r.run.Graph).HasThreads() {
		noun, title = "thread", "Waiting by rank and thread"
	} else if r.run.Pinned {
		noun, title = "rank", "Waiting by rank"
	}
	d.heading(title)
	if len(ranks) > mostRows {
		plot := page.Plot{XAxis: page.Axis{Name: noun, Kind: "count"}, YAxis: page.Axis{Name: "Waiting", Kind: "time", Unit: r.run.Unit}, Lines: []page.Line{{Key: page.Key{Name: "Waiting"}}}}
		for i, rank := range ranks {
			plot.X, plot.Lines[0].Y = append(plot.X, float64(i)), append(plot.Lines[0].Y, rank.times[waitingIndex])
		}
		d.Put(page.Block{Plots: []page.Plot{plot.Thinned()}})
		slices.SortStableFunc(ranks, func(a, b rankTime) int { return cmp.Compare(b.times[waitingIndex], a.times[waitingIndex]) })
		d.Say("Of the %s, these wait most and least:", units.Count(len(ranks), noun))
		ranks = slices.Delete(ranks, extremes, len(ranks)-extremes)
	}
	keys, bars := [...]page.Key{codeKey, mpiKey, r.overheadKey(), waitingKey}, &page.Bars{IsStacked: true}
	for i, key := range keys {
		if slices.ContainsFunc(ranks, func(rank rankTime) bool { return rank.times[i] > 0 }) {
			bars.Keys = append(bars.Keys, key)
		}
	}
	for _, rank := range ranks {
		row := page.BarRow{Label: rank.name, Text: "waits " + r.time(rank.times[waitingIndex]) + " (" + percentOf(rank.times[waitingIndex], before.Makespan) + ")"}
		if rank.times == [4]float64{} {
			row.Text = "unused"
		}
		for i, time := range rank.times {
			row.Bars = append(row.Bars, page.Bar{Key: keys[i], Value: time, Text: r.time(time)})
		}
		bars.Rows = append(bars.Rows, row)
	}
	d.Put(page.Block{Bars: bars})
	if r.run.Pinned {
		d.Aside("Those that wait least tend to be the ones that the others wait for. pathtune balance says what evening them out would gain.")
	} else {
		d.Aside("The time after a processor's last task is not counted as waiting.")
	}
}
