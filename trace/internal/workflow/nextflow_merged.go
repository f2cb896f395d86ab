package workflow

import (
	"path/filepath"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// processLink says that one process feeds another.
type processLink struct{ from, to string }

// linkEvidence is what the times show of a link.
type linkEvidence struct {
	// releases is set if a task of the source was the last that a task of the target could have waited for.
	releases bool
	// isOvertaken is set if a task of the target was submitted before the source had a result for it.
	isOvertaken bool
	// collects is set if the target is one task and the source several. A report, say, gathers from every branch.
	collects bool
}

// isRuledOut needs both, since a process behind a mix takes each result as it comes, and so overtakes its slower source.
func (e linkEvidence) isRuledOut() bool { return e.isOvertaken && !e.releases }

// dropInventedLinks takes out of upstreamOf the links that only a merging of operators has made, as far as the times show them.
//
// Most such links are real: merging the operators in the full DAGs of three nf-core runs adds only 7 links to their 349.
// So one goes only if it is ruled out, or if its two ends are seen to lie on different branches. With A, C -> node -> B, D:
// if A releases B, C releases D, and A -> D is ruled out, then the branches are A -> B and C -> D, and C -> B goes too.
func (r *nextflowReader) dropInventedLinks(dag *processDAG, groups *taskGroups, upstreamOf map[string][]string) {
	doubtful := dag.doubtfulLinks(groups.processes, upstreamOf)
	if len(doubtful) == 0 {
		return
	}
	r.weighLinks(doubtful, groups, upstreamOf)
	isInvented := inventedLinks(doubtful)
	for process, sources := range upstreamOf {
		upstreamOf[process] = slices.DeleteFunc(sources, func(source string) bool { return isInvented[processLink{source, process}] })
	}

	r.Warn(warning.MergedOperators, len(doubtful),
		"%s draws connected operators as one, which leaves %s between processes in doubt, and the times speak against %d; "+
			"run Nextflow with -with-dag dag.dot, which merges none",
		filepath.Base(dag.path), units.Count(len(doubtful), "link"), len(isInvented))
}

// doubtfulLinks returns, with no evidence yet, those that exist only through a merged node with several inputs and outputs.
func (d *processDAG) doubtfulLinks(processes []string, upstreamOf map[string][]string) map[processLink]*linkEvidence {
	outputs := map[string]int{}
	for _, sources := range d.sources {
		for _, source := range sources {
			outputs[source]++
		}
	}
	isCrossing := func(node string) bool { return d.isMerged[node] && len(d.sources[node]) > 1 && outputs[node] > 1 }
	certain := d.upstream(processes, isCrossing)

	doubtful := map[processLink]*linkEvidence{}
	for process, sources := range upstreamOf {
		for _, source := range sources {
			if _, isCertain := slices.BinarySearch(certain[process], source); !isCertain {
				doubtful[processLink{source, process}] = &linkEvidence{}
			}
		}
	}
	return doubtful
}

func (r *nextflowReader) weighLinks(doubtful map[processLink]*linkEvidence, groups *taskGroups, upstreamOf map[string][]string) {
	size := func(process string) int { return len(groups.byKey[groupKey{process, ""}].producers) }
	for link, evidence := range doubtful {
		evidence.collects = size(link.to) == 1 && size(link.from) > 1
	}

	for task, attempt := range r.attempts {
		process := r.tasks[task].kind
		waits := r.waitsOf(task, groups, upstreamOf[process])
		ready := r.readyAfter(waits)
		for _, w := range waits {
			last := &r.tasks[w.last()]
			if evidence := doubtful[processLink{last.kind, process}]; evidence != nil && last.end() >= ready {
				evidence.releases = true
			}
		}

		for _, source := range upstreamOf[process] {
			evidence := doubtful[processLink{source, process}]
			if evidence != nil && r.endedBefore(groups.closest(source, attempt.tag), task) == 0 {
				evidence.isOvertaken = true
			}
		}
	}
}

func inventedLinks(doubtful map[processLink]*linkEvidence) map[processLink]bool {
	releasersOf := map[string][]string{}
	releasedBy := map[string][]string{}
	for link, evidence := range doubtful {
		if evidence.releases {
			releasersOf[link.to] = append(releasersOf[link.to], link.from)
			releasedBy[link.from] = append(releasedBy[link.from], link.to)
		}
	}

	isInvented := map[processLink]bool{}
	for link, evidence := range doubtful {
		if !evidence.isRuledOut() {
			continue
		}
		isInvented[link] = true
		for _, from := range releasersOf[link.to] {
			for _, to := range releasedBy[link.from] {
				across := processLink{from, to}
				if other := doubtful[across]; other != nil && !other.releases && !other.collects {
					isInvented[across] = true
				}
			}
		}
	}
	return isInvented
}
