package replay

import (
	"encoding/json"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// portable is a run in the form that a page plays. Of its work only the types with a slider vary.
type portable struct {
	Work portableWork `json:"work"`
	// Edges is the fixed order. With Queues it is only there to fall back on, if those can deadlock.
	Edges  *portableEdges  `json:"edges,omitempty"`
	Queues *portableQueues `json:"queues,omitempty"`
}

// portableWork gives each task the entries up to its End. Slider counts from 1, and is 0 for fixed time.
type portableWork struct {
	End    []uint32    `json:"end"`
	Slider []graph.Key `json:"slider"`
	Time   []float64   `json:"time"`
}

type portableEdges struct {
	End   []uint32  `json:"end"`
	From  []int32   `json:"from"`
	Delay []float64 `json:"delay,omitempty"`
}

type portableQueues struct {
	*queueing.Portable
	chaos
	// Task is by job. It is 0, the source, for a job without work.
	Task    []taskgraph.Task `json:"task"`
	Stretch float64          `json:"stretch"`
}

// Portable returns one run's model as JSON, from which a page finds the makespan at any improvements of the given types.
// It is nil if that takes more than so many bytes.
func Portable(model Model, sliders []int, mostBytes int) json.RawMessage {
	// This spares encoding what cannot fit. Merging leaves a fixed order with one task for each chain.
	const leastBytesPerTask = 8
	g := model.Types().Graph()
	edges := graph.Of(g).Edges
	withQueues, hasQueues := model.(*queued)
	mostTasks := mostBytes / leastBytesPerTask
	if g.Len() > mostTasks && (hasQueues || graph.CountChains(edges) > mostTasks) {
		return nil
	}

	var out portable
	work := workBySlider(model.Types(), sliders)
	if hasQueues {
		system := withQueues.system
		out.Queues = &portableQueues{
			Portable: system.Portable(),
			chaos:    withQueues.chaos(),
			Task:     system.taskOf,
			Stretch:  withQueues.stretch,
		}
	} else {
		edges, work = graph.Merge(edges, work, upTo(len(sliders)+1), len(sliders)+1)
	}
	out.Work = portableWork{End: work.End, Slider: work.Key, Time: work.Time}
	if !hasQueues || withQueues.system.CanDeadlock() {
		out.Edges = &portableEdges{End: edges.End, From: edges.From, Delay: edges.Delay}
	}

	encoded, err := json.Marshal(out)
	if err != nil || len(encoded) > mostBytes {
		return nil
	}
	return encoded
}

func upTo(count int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// workBySlider keeps every entry, so that sums are rounded as here, and a tie in the order falls the same way.
func workBySlider(types *taskgraph.Types, sliders []int) *graph.Work {
	work := graph.Of(types.Graph()).Work
	sliderOf := make([]graph.Key, types.Len())
	for slider, k := range sliders {
		sliderOf[k] = graph.Key(1 + slider)
	}
	keys := make([]graph.Key, 0, len(work.Key))
	for task := range types.Graph().Tasks() {
		for k := range types.Work(task) {
			keys = append(keys, sliderOf[k])
		}
	}
	return &graph.Work{End: work.End, Key: keys, Time: work.Time}
}
