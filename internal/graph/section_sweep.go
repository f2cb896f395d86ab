package graph

import "github.com/pathtune/pathtune/internal/base/meter"

// Section is the tasks between two barriers, for a caller that sweeps each on its own. Under any durations, the makespan
// is the sum of the sections' lengths.
type Section struct {
	arrays *Arrays
	section
}

// Sections returns those that a sweep has, in order.
func (a *Arrays) Sections() []Section {
	var sections []Section
	for _, s := range a.Edges.sections() {
		sections = append(sections, Section{arrays: a, section: s})
	}
	return sections
}

// Tasks returns the first of the section's tasks, and how many it has.
func (s Section) Tasks() (first int32, count int) { return s.after + 1, s.size() }

// Longest takes the durations of the section's tasks, and overwrites them. It visits a longest path, and returns its length.
func (s Section) Longest(times []float64, visit func(task int32)) float64 {
	meter.Add(len(times))
	s.addStarts(s.arrays.Edges, times)
	s.walkBack(s.arrays.Edges, s.arrays.Work, times, visit)
	return times[len(times)-1]
}
