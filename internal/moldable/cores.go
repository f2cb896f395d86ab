package moldable

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// TypeCores is how many cores the moldable tasks of one type get. It has the fields of advisor.TypeCores.
type TypeCores struct {
	Type  string
	Tasks int
	// Now is their median before, and the other three are those of the new schedule.
	Now, Least, Median, Most int
	// ForEngine is set by ChooseForEngine.
	ForEngine int
}

// group is the moldable jobs of one type.
type group struct {
	name string
	jobs []int
	time float64
}

// groupsOf returns the types with most time first.
func groupsOf(workload *taskgraph.Workload) []*group {
	byName := map[string]*group{}
	for i, job := range workload.Jobs {
		if job.Scaling == nil {
			continue
		}
		name := workload.TypeOf(i)
		if byName[name] == nil {
			byName[name] = &group{name: name}
		}
		byName[name].jobs = append(byName[name].jobs, i)
		byName[name].time += job.Time()
	}
	byTime := func(a, b *group) int { return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.name, b.name)) }
	return slices.SortedFunc(maps.Values(byName), byTime)
}

func (g *group) sortedCores(workload *taskgraph.Workload) []int {
	cores := make([]int, len(g.jobs))
	for i, job := range g.jobs {
		cores[i] = max(workload.Jobs[job].Cores, 1)
	}
	slices.Sort(cores)
	return cores
}

// CompareCores compares two runs of the same jobs. The types with most time come first.
func CompareCores(before, after *trace.Run) []TypeCores {
	workloadBefore, _ := before.Workload()
	workloadAfter, _ := after.Workload()
	var types []TypeCores
	for _, g := range groupsOf(workloadBefore) {
		cores := g.sortedCores(workloadAfter)
		types = append(types, TypeCores{
			Type:   g.name,
			Tasks:  len(cores),
			Now:    g.sortedCores(workloadBefore)[len(cores)/2],
			Least:  cores[0],
			Median: cores[len(cores)/2],
			Most:   cores[len(cores)-1],
		})
	}
	return types
}

// SortChangesFirst puts first the types that an engine should give other cores, and then those that the schedule does.
// A long table is cut short, and must not lose them. Otherwise the order stays.
func SortChangesFirst(types []TypeCores) {
	place := func(t TypeCores) int {
		switch {
		case t.ForEngine > 0 && t.ForEngine != t.Now:
			return 0
		case t.Median != t.Now:
			return 1
		case t.Least < t.Most:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(types, func(a, b TypeCores) int { return place(a) - place(b) })
}
