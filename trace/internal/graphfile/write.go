package graphfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// writer writes the result that it embeds. Its methods such as task and edge each return one item of a list.
type writer struct {
	*ingest.Result
	hasCallPaths bool
	slots        []slot // by job

	out     *bufio.Writer // which keeps its first fault for Flush
	scratch bytes.Buffer
	err     error // the first fault of encoding
}

// Write writes a result that has a workload. Each item of a list gets a line, so that the file suits diff and grep.
func Write(out io.Writer, result *ingest.Result) error {
	workload := result.Workload
	w := &writer{
		Result:       result,
		hasCallPaths: hasCallPaths(workload.Calls),
		slots:        slotsOf(result.Placement, len(workload.Jobs)),
		out:          bufio.NewWriter(out),
	}

	// The lists go inside the header's object, so its closing brace comes last.
	w.out.Write(bytes.TrimSuffix(w.encode(w.header()), []byte("}")))

	functions := w.functionsToList()
	writeList(w, "functions", len(functions), func(i int) function { return functions[i] })
	if w.hasCallPaths {
		writeList(w, "calls", len(workload.Calls.Sites), w.call)
	}
	writeList(w, "tasks", len(workload.Jobs), w.task)
	writeList(w, "edges", len(workload.Dependencies), w.edge)
	writeList(w, "waits", len(w.Placement.Waits), w.wait)
	writeList(w, "traffic", len(w.Traffic), func(i int) ingest.Traffic { return w.Traffic[i] })
	writeList(w, "farms", len(w.Farms), w.farm)
	w.out.WriteString("}\n")

	if w.err != nil {
		return w.err
	}
	return w.out.Flush()
}

func (w *writer) header() header {
	h := header{
		Version:    new(float64(version)),
		Unit:       w.Unit,
		Noun:       w.Noun,
		Pinned:     w.Pinned,
		Origin:     w.origin(),
		Processors: namesOf(w.Placement.Processors),
		Locations:  locationsOf(w.Placement.Processors),
		Platform:   platformOf(w.Placement),
		Limits:     convertMap[number](w.Limits),
		Engine:     engineOf(w.Workflow, w.Queues),
		Files:      sizesOf(w.Workload.Files),
		Resources:  resourcesOf(w.Queues),
		Queues:     queuesOf(w.Queues, w.Placement.Processors),
	}
	h.Unrecognised = unrecognisedOf(w.Unrecognised, w.Placement.Processors)
	h.addScheduled(w.Workload)
	return h
}

// origin returns nil for a graph that comes from no trace.
func (w *writer) origin() *origin {
	isFromTrace := w.Events > 0 || w.Measured > 0 || w.LacksCallPaths || len(w.Warnings) > 0
	if !isFromTrace {
		return nil
	}
	return &origin{
		Events:         w.Events,
		Measured:       w.Measured,
		Matched:        w.Matched,
		Unmatched:      w.Unmatched,
		SamplePeriod:   w.SamplePeriod,
		LacksCallPaths: w.LacksCallPaths,
		GPU:            w.GPU,
		CPUTimes:       w.CPUTimes,
		Warnings:       w.Warnings,
	}
}

// writeList makes one item at a time, since all of a large graph's would not fit in memory. It leaves an empty list out.
func writeList[T any](w *writer, key string, count int, item func(index int) T) {
	if count == 0 {
		return
	}

	fmt.Fprintf(w.out, ",\n%q:[", key)
	for index := range count {
		if index > 0 {
			w.out.WriteString(",")
		}
		w.out.WriteString("\n ")
		w.out.Write(w.encode(item(index)))
	}
	w.out.WriteString("]")
}

// encode returns a value as JSON on one line. The bytes hold until the next call.
func (w *writer) encode(value any) []byte {
	w.scratch.Reset()
	encoder := json.NewEncoder(&w.scratch)
	encoder.SetEscapeHTML(false) // keeps C++ templates readable

	w.err = cmp.Or(w.err, encoder.Encode(value))
	return printable.JSON(bytes.TrimSpace(w.scratch.Bytes()))
}
