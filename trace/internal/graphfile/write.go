package graphfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Write writes a result that has a workload, with one list item on each line.
func Write(w io.Writer, r *ingest.Result) error {
	out := &writer{Writer: bufio.NewWriter(w)}
	workload, calls := r.Workload, r.Workload.Calls
	out.Write(bytes.TrimSuffix(marshal(out, headerOf(r)), []byte("}")))

	withCalls := hasCallPaths(calls)
	var described []function
	for _, f := range calls.Functions {
		if f != (taskgraph.Function{Name: f.Name}) || withCalls {
			described = append(described, function(f))
		}
	}
	writeList(out, "functions", len(described), func(i int) function { return described[i] })
	if withCalls {
		writeList(out, "calls", len(calls.Sites), func(i int) call { return callOf(calls, i) })
	}
	tasks := placedTasks(r)
	writeList(out, "tasks", len(tasks), func(i int) task { return tasks[i].describe(workload.Jobs[i], calls, withCalls).withNeeds(r, i) })
	writeList(out, "edges", len(workload.Dependencies), func(i int) edge {
		d := workload.Dependencies[i]
		return edge{From: name(workload.Jobs[d.From].ID), To: name(workload.Jobs[d.To].ID), Delay: d.Delay, Bytes: d.Bytes, Kind: d.Kind}
	})
	writeList(out, "waits", len(r.Placement.Waits), func(i int) edge {
		wait := r.Placement.Waits[i]
		return edge{From: name(workload.Jobs[wait.From].ID), To: name(workload.Jobs[wait.To].ID)}
	})
	writeList(out, "traffic", len(r.Traffic), func(i int) ingest.Traffic { return r.Traffic[i] })
	writeList(out, "farms", len(r.Farms), func(i int) (ids []name) {
		for _, job := range r.Farms[i] {
			ids = append(ids, name(workload.Jobs[job].ID))
		}
		return ids
	})
	out.WriteString("}\n")
	if out.err != nil {
		return out.err
	}
	return out.Flush()
}

// writer keeps the first fault of encoding, as its bufio.Writer keeps that of writing.
type writer struct {
	*bufio.Writer
	scratch bytes.Buffer
	err     error
}

func marshal[T any](out *writer, value T) []byte {
	out.scratch.Reset()
	encoder := json.NewEncoder(&out.scratch)
	encoder.SetEscapeHTML(false) // keeps C++ templates readable
	if err := encoder.Encode(value); out.err == nil {
		out.err = err
	}
	return printable.JSON(bytes.TrimSpace(out.scratch.Bytes()))
}

func writeList[T any](out *writer, key string, count int, item func(i int) T) {
	if count == 0 {
		return
	}
	fmt.Fprintf(out, ",\n%q:[", key)
	for i := range count {
		if i > 0 {
			out.WriteString(",")
		}
		out.WriteString("\n ")
		out.Write(marshal(out, item(i)))
	}
	out.WriteString("]")
}

func headerOf(r *ingest.Result) header {
	h := header{Version: new(float64(version)), Unit: r.Unit, Pinned: r.Pinned, Limits: r.Limits, Engine: engineOf(r), Resources: resourcesOf(r.Queues), Files: sizesOf(r.Workload.Files)}
	if r.Events > 0 || r.Measured > 0 || len(r.Warnings) > 0 {
		h.Origin = &origin{Events: r.Events, Measured: r.Measured, Matched: r.Matched, Unmatched: r.Unmatched, SamplePeriod: r.SamplePeriod, Warnings: r.Warnings}
	}
	h.Locations = locationsOf(r.Placement.Processors)
	own := &platform{Latency: r.Placement.Latency}
	for _, p := range r.Placement.Processors {
		if math.IsInf(p.Bandwidth, 1) { // which JSON lacks; with none given, the delays stay 0 just as well
			p.Bandwidth = 0
		}
		h.Processors, own.Speeds, own.Bandwidths = append(h.Processors, name(p.Name)), append(own.Speeds, p.Speed), append(own.Bandwidths, p.Bandwidth)
		if own.Latency+p.Speed+p.Bandwidth > 0 {
			h.Platform = own
		}
	}
	return h
}

func hasCallPaths(calls taskgraph.CallTree) bool {
	return slices.ContainsFunc(calls.Sites, func(s taskgraph.Site) bool { return s.Caller != taskgraph.None || s.Visits > 0 })
}

func callOf(calls taskgraph.CallTree, index int) call {
	site := calls.Sites[index]
	c := call{Function: calls.Functions[site.Function].Name, Visits: site.Visits}
	if site.Caller != taskgraph.None {
		c.Caller = &site.Caller
	}
	return c
}

type placedTask struct {
	processor name
	start     *float64
}

func placedTasks(r *ingest.Result) []placedTask {
	tasks := make([]placedTask, len(r.Workload.Jobs))
	for _, p := range r.Placement.Processors {
		inFileOrder := slices.IsSorted(p.Jobs)
		for position, job := range p.Jobs {
			tasks[job].processor = name(p.Name)
			if p.Starts != nil {
				tasks[job].start = &p.Starts[position]
				if before := p.Jobs[max(position-1, 0)]; *tasks[job].start < *tasks[before].start || *tasks[job].start == *tasks[before].start && job < before {
					tasks[job].start = new(math.Nextafter(*tasks[before].start, math.Inf(1))) // a tie would go by the file's order
				}
			} else if !inFileOrder {
				tasks[job].start = new(float64(position))
			}
		}
	}
	return tasks
}

func (p placedTask) describe(job taskgraph.Job, calls taskgraph.CallTree, withCalls bool) task {
	t := task{ID: name(job.ID), Processor: p.processor, Start: p.start, Durations: job.Durations}
	functionOf := func(w taskgraph.Work) string { return calls.FunctionAt(w.Site).Name }
	if len(job.Work) == 1 && !withCalls {
		if t.Duration = &job.Work[0].Time; functionOf(job.Work[0]) != job.ID {
			t.Type = name(functionOf(job.Work[0]))
		}
		return t
	}
	t.Work = map[string]float64{}
	for _, w := range job.Work {
		t.Work[functionOf(w)] += w.Time
		if withCalls {
			t.Split = append(t.Split, part{Call: w.Site, Time: w.Time, Resumed: w.Resumed})
		}
	}
	return t
}
