package mold

// choice is a number of processors for a task, with its time and area there.
type choice struct {
	count      int32
	time, area float64
}

// These two are judgements.
const (
	// maxChoices keeps the choices of all tasks to about 100 MB. Beyond it, they are thinned out.
	maxChoices = 4 << 20
	// thinnedFrom is the count up to which all are kept even then, because there each processor makes a large difference.
	thinnedFrom = 8
)

// choices returns for each task the counts that pay, which are those that are faster than all smaller ones.
// It also reports whether it has looked at every count.
func (g *dag) choices() (byTask [][]choice, isComplete bool) {
	total := 0
	for _, shape := range g.Shapes {
		total += shape.MaxCount - shape.MinCount + 1
	}
	isComplete = total <= maxChoices

	byTask = make([][]choice, g.tasks)
	store := make([]choice, 0, min(total, maxChoices))
	for task, shape := range g.Shapes {
		first := len(store)
		for count := shape.MinCount; count <= shape.MaxCount; count = nextCount(count, shape.MaxCount, isComplete) {
			time := g.time(task, int32(count))
			if len(store) == first || time < store[len(store)-1].time {
				store = append(store, choice{count: int32(count), time: time, area: float64(count) * time})
			}
		}
		byTask[task] = store[first:len(store):len(store)]
	}
	return byTask, isComplete
}

// nextCount thins out by going up a third at a time. It takes even counts, since odd ones are slow in some time models.
func nextCount(count, maxCount int, isComplete bool) int {
	if isComplete || count < thinnedFrom || count == maxCount {
		return count + 1
	}
	return min((count+count/3)&^1, maxCount)
}

// convexHull returns the choices that are best at some price of time against area, by falling time and rising area.
func convexHull(choices []choice) []choice {
	hull := make([]choice, 0, len(choices))
	for _, next := range choices {
		for len(hull) > 0 && !keepsLast(hull, next) {
			hull = hull[:len(hull)-1]
		}
		hull = append(hull, next)
	}
	return hull
}

// keepsLast reports whether the last choice of a hull is still of use beside a faster one.
// It must have less area, and the step to it must have bought time more cheaply than the step from it does.
func keepsLast(hull []choice, next choice) bool {
	last := hull[len(hull)-1]
	if next.area <= last.area {
		return false
	}
	if len(hull) == 1 {
		return true
	}
	before := hull[len(hull)-2]
	return (last.area-before.area)*(last.time-next.time) < (next.area-last.area)*(before.time-last.time)
}
