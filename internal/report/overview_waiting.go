package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

const (
	// maxWaitingRows is how many processors get a bar each. More are plotted as a curve,
	maxWaitingRows = 32
	// and only so many at each extreme get a bar.
	shownAtEachExtreme = 5
)

func (o overview) showWaiting(doc *document.Document, now *replay.Timetable) {
	processors := reportdata.ProcessorTimes(o.run, now)
	if processors == nil {
		return
	}

	noun, title := "processor", "Waiting by processor"
	switch arrays := graph.Of(o.run.Graph); {
	case arrays.HasStreams():
		title = "Waiting by rank, thread and GPU stream"
	case o.run.Pinned && arrays.HasThreads():
		noun, title = "thread", "Waiting by rank and thread"
	case o.run.Pinned:
		noun, title = "rank", "Waiting by rank"
	}
	doc.Add(document.Heading(title))

	if len(processors) > maxWaitingRows {
		doc.Add(document.Plots{o.waitingPlot(noun, processors)})
		doc.Sayf("Of the %s, these wait most and least:", units.Count(len(processors), noun))
		slices.SortStableFunc(processors, func(a, b reportdata.ProcessorTime) int { return cmp.Compare(b.Waiting, a.Waiting) })
		processors = slices.Delete(processors, shownAtEachExtreme, len(processors)-shownAtEachExtreme)
	}
	doc.Add(o.waitingBars(processors, now.Makespan))

	if !o.run.Pinned {
		doc.Asidef("The time after a processor's last task is not counted as waiting.")
	}
}

func (o overview) waitingPlot(noun string, processors []reportdata.ProcessorTime) document.Plot {
	var numbers []float64
	waiting := document.Line{Key: document.Key{Name: "Waiting"}}
	for i, processor := range processors {
		numbers = append(numbers, float64(i))
		waiting.Y = append(waiting.Y, processor.Waiting)
	}
	plot := document.Plot{
		XAxis: document.Axis{Name: noun, Kind: document.Count},
		YAxis: document.Axis{Name: "Waiting", Kind: document.Time, Unit: o.run.Unit},
		X:     numbers,
		Lines: []document.Line{waiting},
	}
	return plot.Thinned()
}

// waitingBars has a key only for the kinds of time that some processor has.
func (o overview) waitingBars(processors []reportdata.ProcessorTime, makespan float64) document.Bars {
	keys := []document.Key{codeKey, o.communicationKey(), o.overheadKey(), waitingKey}
	isUsed := map[document.Key]bool{}

	bars := document.Bars{IsStacked: true}
	for _, processor := range processors {
		row := document.BarRow{Label: processor.Name, Text: "unused"}
		if !processor.IsUnused() {
			row.Text = fmt.Sprintf("waits %s (%s)", o.time(processor.Waiting), percentOf(processor.Waiting, makespan))
		}
		for i, time := range []float64{processor.Code, processor.MPI, processor.Overhead, processor.Waiting} {
			row.Bars = append(row.Bars, document.Bar{Key: keys[i], Value: time, Text: o.time(time)})
			isUsed[keys[i]] = isUsed[keys[i]] || time > 0
		}
		bars.Rows = append(bars.Rows, row)
	}
	bars.Keys = slices.DeleteFunc(keys, func(key document.Key) bool { return !isUsed[key] })
	return bars
}
