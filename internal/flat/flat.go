// Package flat has the types that taskgraph's deprecated Assemble, Arrays, Variant and Critical were released with.
//
// Their import path is part of those signatures, so they stay here. They are copies or views of package graph's types,
// and nothing else uses them.
package flat

import "github.com/pathtune/pathtune/internal/graph"

// Edges is graph.Edges.
type Edges struct {
	graph.Edges
}

// Rewirable returns a copy whose From and Delay may be changed.
func (e *Edges) Rewirable() *Edges { return &Edges{*e.Edges.Rewirable()} }

// Critical is graph.Critical.
type Critical graph.Critical

// Work is graph.Work with plain numbers as its keys.
type Work struct {
	End   []uint32
	Key   []uint32
	Time  []float64
	Total []float64
}

// Spend adds work to the task in hand.
func (w *Work) Spend(key uint32, time float64) {
	w.Key = append(w.Key, key)
	w.Time = append(w.Time, time)
	w.Total[key] += time
}

// EndTask closes the task in hand.
func (w *Work) EndTask() { w.End = append(w.End, uint32(len(w.Key))) }

// SiteTotal returns the time of a site over all tasks.
func (w *Work) SiteTotal(site int) float64 { return graph.SiteSum(w.Total, site) }

// Untyped returns work in its released form.
func Untyped(w *graph.Work) *Work {
	return &Work{End: w.End, Key: converted[uint32](w.Key), Time: w.Time, Total: w.Total}
}

// Typed is the inverse of Untyped.
func Typed(w *Work) *graph.Work {
	return &graph.Work{End: w.End, Key: converted[graph.Key](w.Key), Time: w.Time, Total: w.Total}
}

func converted[To, From ~uint32](keys []From) []To {
	result := make([]To, len(keys))
	for i, key := range keys {
		result[i] = To(key)
	}
	return result
}
