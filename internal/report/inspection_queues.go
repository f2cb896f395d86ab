package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/rundata"
)

// mostNamedQueues is how many of one kind the JSON names. A run may have one for each of a thousand ranks.
const mostNamedQueues = 10

var queueHeadings = map[queueing.PoolKind]string{
	queueing.Threads: "Crews of threads",
	queueing.Ranks:   "Crews of ranks",
	queueing.Server:  "Servers",
	queueing.Places:  "Bounded queues",
	queueing.Lock:    "Locks",
}

// showQueues has a row for each kind of queue that the program has.
func (in inspection) showQueues(doc *document.Document) {
	kinds := replay.ProgramQueuesOf(in.run)
	if len(kinds) == 0 {
		return
	}
	columns := document.Columns{Text: []string{"Served anew", "The busiest"}, Numbers: []string{"Number", "Workers", "Turns"}}
	doc.AddTable(columns, len(kinds), func(i int) []string {
		kind := kinds[i]
		workers := ""
		if kind.Kind.IsCrew() {
			workers = strconv.Itoa(kind.Workers)
		}
		busiest := printable.Short(kind.Names[0])
		return []string{queueHeadings[kind.Kind], busiest, strconv.Itoa(len(kind.Names)), workers, strconv.Itoa(kind.Turns)}
	})
}

// unrecognised is empty for a run whose pattern is known.
func (in inspection) unrecognised() string {
	threads := 0
	for _, group := range rundata.Of(in.run).Unrecognised {
		threads += len(group.Processors)
	}
	if threads == 0 {
		return ""
	}
	return fmt.Sprintf("Predictions are ranges, since %s seem to deal their work in a way that is not recognised.",
		units.Count(threads, "thread"))
}

type queuesJSON struct {
	Kind    queueing.PoolKind `json:"kind"`
	Count   int               `json:"count"`
	Busiest []string          `json:"busiest"`
	Workers *int              `json:"workers"`
	Turns   int               `json:"turns"`
}

func (in inspection) queuesJSON() []queuesJSON {
	return mapped(replay.ProgramQueuesOf(in.run), func(kind replay.QueuesOfKind) queuesJSON {
		return queuesJSON{
			Kind:    kind.Kind,
			Count:   len(kind.Names),
			Busiest: kind.Names[:min(len(kind.Names), mostNamedQueues)],
			Workers: text.OrNull(kind.Workers),
			Turns:   kind.Turns,
		}
	})
}

type unrecognisedJSON struct {
	Processors []string `json:"processors"`
	Reason     *string  `json:"reason"`
}

func (in inspection) unrecognisedJSON() []unrecognisedJSON {
	nameOf := func(processor int32) string { return in.run.Graph.Processors()[processor] }
	return mapped(rundata.Of(in.run).Unrecognised, func(group rundata.Unrecognised) unrecognisedJSON {
		return unrecognisedJSON{Processors: mapped(group.Processors, nameOf), Reason: text.OrNull(group.Reason)}
	})
}
