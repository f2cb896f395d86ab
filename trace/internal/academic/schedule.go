package academic

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/taskgraph"
)

// mostProcessors keeps one wrong number from filling the memory with idle processors. A platform file has the same limit.
const mostProcessors = 1 << 16

// placement returns the schedule that the file holds, if any.
// Wherever starts do not decide, a processor's tasks stay in topological order, so that no edge is crossed.
func (d *draft) placement(topologicalOrder []int) (taskgraph.Placement, error) {
	if d.processorCount > mostProcessors {
		return taskgraph.Placement{}, d.errorAt(1, "the graph is for %d processors, and the limit is %d", d.processorCount, mostProcessors)
	}
	jobsOn := d.jobsByProcessor(topologicalOrder)

	var placement taskgraph.Placement
	for _, name := range slices.SortedFunc(maps.Keys(jobsOn), compareAsNumbers) {
		processor := taskgraph.Processor{Name: name, Jobs: jobsOn[name]}
		if err := d.orderByStart(&processor); err != nil {
			return taskgraph.Placement{}, err
		}
		placement.Processors = append(placement.Processors, processor)
	}
	return placement, nil
}

func (d *draft) jobsByProcessor(order []int) map[string][]int {
	jobsOn := map[string][]int{}
	for _, job := range order {
		if name := d.nodes[job].processor; name != "" {
			jobsOn[name] = append(jobsOn[name], job)
		}
	}

	// Idle processors count too. They get the lowest numbers that are free.
	for number := 0; len(jobsOn) < d.processorCount; number++ {
		if name := strconv.Itoa(number); jobsOn[name] == nil {
			jobsOn[name] = []int{}
		}
	}
	return jobsOn
}

// compareAsNumbers puts "2" before "10".
func compareAsNumbers(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// orderByStart sorts a processor's jobs by their starts. Either all of them have one, or none.
func (d *draft) orderByStart(processor *taskgraph.Processor) error {
	if len(processor.Jobs) == 0 {
		return nil
	}

	first := &d.nodes[processor.Jobs[0]]
	hasStarts := first.start != nil
	for _, job := range processor.Jobs {
		if other := &d.nodes[job]; (other.start != nil) != hasStarts {
			return d.errorAt(other.line, "only one of the tasks %q and %q has a start, so their order on processor %q is unclear",
				first.id, other.id, processor.Name)
		}
	}
	if !hasStarts {
		return nil
	}

	// Two tasks can start together if one takes no time, so the shorter goes first.
	slices.SortStableFunc(processor.Jobs, func(a, b int) int {
		one := &d.nodes[a]
		other := &d.nodes[b]
		return cmp.Or(cmp.Compare(*one.start, *other.start), cmp.Compare(*one.time(), *other.time()))
	})
	for _, job := range processor.Jobs {
		processor.Starts = append(processor.Starts, *d.nodes[job].start)
	}
	return nil
}

// inFileOrder returns a copy of a placement in which the tasks without a start are in the order of the file.
func inFileOrder(placement taskgraph.Placement) (asInFile taskgraph.Placement, differs bool) {
	placement.Processors = slices.Clone(placement.Processors)
	for i, processor := range placement.Processors {
		if processor.Starts == nil && !slices.IsSorted(processor.Jobs) {
			placement.Processors[i].Jobs = slices.Sorted(slices.Values(processor.Jobs))
			differs = true
		}
	}
	return placement, differs
}
