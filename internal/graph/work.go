package graph

import "slices"

// Work holds what each task spends its time on, as entries of a key and a time.
//
// To build one, call Spend for each entry of a task, and then EndTask. Tasks come in the same order as in Edges.
type Work struct {
	End   []uint32  // by task: where its entries end, and those of the next task begin
	Key   []Key     // by entry
	Time  []float64 // by entry
	Total []float64 // by key

	// These two are only for MakespanLess.
	savable    []float64 // by task
	savedShare float64
}

// NewWork sets aside room, which may be exceeded except for the sites.
func NewWork(sites, tasks, entries int) *Work {
	return &Work{
		End:   Large[uint32](tasks + artificialTasks)[:1], // the source has no work
		Key:   Large[Key](entries)[:0],
		Time:  Large[float64](entries)[:0],
		Total: make([]float64, KeyCount(sites)),
	}
}

// Spend adds work to the current task.
func (w *Work) Spend(key Key, time float64) {
	w.Key = append(w.Key, key)
	w.Time = append(w.Time, time)
	w.Total[key] += time
}

// EndTask closes the current task. After the last task, call it once more for the sink.
func (w *Work) EndTask() { w.End = append(w.End, uint32(len(w.Key))) }

// Entries returns the range of a task's entries. The task must not be the source.
func (w *Work) Entries(task int32) (first, end uint32) {
	return w.End[task-1], w.End[task]
}

// Unscaled returns the scale that leaves every key's time as it is.
func (w *Work) Unscaled() []float64 { return slices.Repeat([]float64{1}, len(w.Total)) }

// SiteTotal returns the time of a site over all tasks.
func (w *Work) SiteTotal(site int) float64 { return SiteSum(w.Total, site) }
