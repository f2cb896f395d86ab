package mold

import (
	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// longestPaths keeps each task's bottom level, without delays, while the time of one task after another changes.
//
// Going through all edges after each change would be most of CPA's time. So each task remembers its longest successor, and
// how long the others were at most. While levels only fall, its edges need no new look until the first is below the second.
type longestPaths struct {
	*dag
	time  []float64 // by task; the caller changes it
	level []float64 // by task, and a last one of 0 for the end of the run

	longestSucc []int32
	after       []float64 // the level of longestSucc
	runnerUp    []float64 // no less than the level of any other successor

	sources []int32 // the tasks without a predecessor

	// These are scratch for critical.
	listed   []int32
	isListed []bool
}

func newLongestPaths(g *dag, time []float64) *longestPaths {
	p := &longestPaths{
		dag:         g,
		time:        time,
		level:       make([]float64, g.tasks+1),
		longestSucc: make([]int32, g.tasks),
		after:       make([]float64, g.tasks),
		runnerUp:    make([]float64, g.tasks),
		isListed:    make([]bool, g.tasks),
	}
	for task := g.tasks - 1; task >= 0; task-- {
		if len(g.preds.of(task)) == 0 {
			p.sources = append(p.sources, int32(task))
		}
	}
	p.updateAll()
	return p
}

// updateAll follows a change of any times.
func (p *longestPaths) updateAll() {
	meter.Add(p.tasks)
	for task := p.tasks - 1; task >= 0; task-- {
		p.scanSuccessors(task)
		p.level[task] = p.time[task] + p.after[task]
	}
}

func (p *longestPaths) scanSuccessors(task int) {
	longestSucc := int32(p.tasks)
	after, runnerUp := 0.0, 0.0
	for _, succ := range p.succs.of(task) {
		if level := p.level[succ]; level > after {
			runnerUp = after
			longestSucc, after = succ, level
		} else if level > runnerUp {
			runnerUp = level
		}
	}
	p.longestSucc[task] = longestSucc
	p.after[task] = after
	p.runnerUp[task] = runnerUp
}

// update follows a change of one task's time. Only the tasks before it can have it on a path.
func (p *longestPaths) update(changed int) {
	meter.Add(changed)
	level := p.level
	old := level[changed]
	level[changed] = p.time[changed] + p.after[changed]
	hasRisen := level[changed] > old

	// Slices of one length let the compiler drop the checks of their bounds.
	time := p.time[:changed]
	longestSucc := p.longestSucc[:changed]
	after := p.after[:changed]
	runnerUp := p.runnerUp[:changed]
	for task := len(time) - 1; task >= 0; task-- {
		after[task] = level[longestSucc[task]]
		if hasRisen || after[task] < runnerUp[task] {
			p.scanSuccessors(task)
		}
		level[task] = time[task] + after[task]
	}
}

// critical returns the length of the longest paths, and the tasks on any of them. The list holds until the next call.
func (p *longestPaths) critical() (length float64, tasks []int32) {
	length = largestAt(p.sources, p.level)
	margin := core.Rounding * length

	p.listed = p.listed[:0]
	p.listAtLeast(p.sources, length-margin)
	for i := 0; i < len(p.listed); i++ {
		task := p.listed[i]
		if needed := p.after[task] - margin; p.runnerUp[task] < needed {
			p.list(p.longestSucc[task])
		} else {
			p.listAtLeast(p.succs.of(int(task)), needed)
		}
	}

	for _, task := range p.listed {
		p.isListed[task] = false
	}
	return length, p.listed
}

func (p *longestPaths) listAtLeast(tasks []int32, level float64) {
	for _, task := range tasks {
		if p.level[task] >= level {
			p.list(task)
		}
	}
}

func (p *longestPaths) list(task int32) {
	if !p.isListed[task] {
		p.isListed[task] = true
		p.listed = append(p.listed, task)
	}
}
