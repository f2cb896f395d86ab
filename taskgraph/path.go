package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// Path is a way from the source to the sink, with its original times.
// At improvements x its length is Delay plus the sum of Time * (1 - x[Type]).
type Path struct {
	Delay float64
	Times []TypeTime // in order of type, without zeros
}

// TypeTime is the time of one type.
type TypeTime struct {
	Type int
	Time float64
}

// Length returns the path's length at the given improvements, which may be nil.
func (p Path) Length(improvement []float64) float64 {
	length := p.Delay
	for _, part := range p.Times {
		if improvement == nil {
			length += part.Time
		} else {
			// The conversion forbids a fused multiply-add, which rounds differently.
			length += float64(part.Time * (1 - improvement[part.Type]))
		}
	}
	return length
}

// pathOf sums the times of a path by type, from those by the graph's keys.
func (ts *Types) pathOf(critical *graph.Critical) Path {
	sums := make([]float64, ts.Len())
	for key, time := range critical.Times {
		sums[ts.typeOfKey[key]] += time
	}
	return newPath(critical.Delay, sums)
}

func newPath(delay float64, byType []float64) Path {
	path := Path{Delay: delay, Times: []TypeTime{}}
	for k, time := range byType {
		if time > 0 {
			path.Times = append(path.Times, TypeTime{Type: k, Time: time})
		}
	}
	return path
}
