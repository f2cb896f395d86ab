package flat

// Sweep sets each task's earliest finish when every work entry's time is multiplied by its key's scale,
// and returns the sink's. It is the hot loop of every search.
func Sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	edgeEnd, workEnd := edges.End[:len(finish)], work.End[:len(finish)]
	from, delay, times := edges.From, edges.Delay, work.Time
	keys := work.Key[:len(times)]
	var edge, entry uint32
	for t := 1; t < len(finish); t++ {
		start := 0.0
		for end := edgeEnd[t]; edge < end; edge++ {
			ready := finish[from[edge]]
			if delay != nil {
				ready += delay[edge]
			}
			if ready > start {
				start = ready
			}
		}
		duration := 0.0
		for end := workEnd[t]; entry < end; entry++ {
			duration += float64(times[entry] * scale[keys[entry]]) // the conversion forbids fusing, which differs by CPU
		}
		finish[t] = start + duration
	}
	return finish[len(finish)-1]
}

// DelayOf returns the delay of an edge.
func (e *Edges) DelayOf(edge uint32) float64 {
	if e.Delay == nil {
		return 0
	}
	return e.Delay[edge]
}

// Sink returns the number of the artificial sink.
func (e *Edges) Sink() int32 { return int32(len(e.Processor) - 1) }

// SiteOf returns the site of a key.
func SiteOf(key uint32) int { return int(key >> 1) }
