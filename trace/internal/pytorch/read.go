package pytorch

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime/debug"

	"github.com/pathtune/pathtune/internal/base/garbage"
	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/streams"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

const (
	microsecond = 1000
	millisecond = 1000 * microsecond
	second      = 1000 * millisecond
)

var clock = catalog.Clock{TicksPerSecond: second, Unit: "s"}

var ownKey = regexp.MustCompile(`"(traceEvents|deviceProperties|distributedInfo)"\s*:`)

// exportedTrack is in the timelines that pathtune writes in the same format, which may lie beside the ranks' files.
const exportedTrack = `{"name":"Critical path"}`

// IsTrace reports whether a text begins like a trace of the profiler.
func IsTrace(head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) && ownKey.Match(head) && !bytes.Contains(head, []byte(exportedTrack))
}

// File is the trace of one rank. Open is called once.
type File struct {
	Path string
	Open func() (io.ReadCloser, error)
}

// Read reads the files of one run. The name is what an error about all of them calls them.
func Read(ctx context.Context, name string, files []File) (*ingest.Result, error) {
	defer garbage.CollectOften()()
	j, err := readJob(ctx, files)
	if err != nil {
		return nil, err
	}
	j.findExchanges()
	j.alignClocks()
	j.matchOtherMessages()
	j.settleGlooStarts()
	j.nameExchanges()
	run, err := j.timelines(ctx)
	if err != nil {
		return nil, err
	}
	streams.Add(run)
	j.linkExchanges(run)

	counts := j.counts()
	for _, rank := range run.Ranks() {
		rank.GPU.Streams = nil
	}
	if counts.events > fewestEventsToFree {
		debug.FreeOSMemory()
	}

	matched, err := match.Calls(ctx, run, farm.ModeOf(new(false)))
	if err != nil {
		return nil, err
	}
	built, err := build.Graph(matched)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return counts.resultOf(matched, built), nil
}

// fewestEventsToFree is from how many the memory of their spans is worth handing back before the graph takes its own.
const fewestEventsToFree = 500_000

// job is all ranks of a run.
type job struct {
	ranks     []*rank // in order of their numbers
	functions *functionTable
	// collectives and messages have the parts that belong together. A message's send comes first.
	collectives, messages []*instance
	// unmatched counts the sends and receives without their other end, and guessed the instances that no name or peer confirms.
	unmatched, guessed int
	// largestShift is how far any clock was moved.
	largestShift int64
}

func readJob(ctx context.Context, files []File) (*job, error) {
	j := &job{ranks: make([]*rank, len(files))}
	err := parallel.ForEach(ctx, len(files), nil, func(ctx context.Context, i int) error {
		content, err := files[i].Open()
		if err != nil {
			return err
		}
		defer content.Close()
		j.ranks[i], err = parse(ctx, files[i].Path, content)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := numberRanks(j.ranks); err != nil {
		return nil, err
	}
	j.functions = newFunctionTable(j.ranks)
	for _, r := range j.ranks {
		if err := r.settle(); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// timelines turns the spans into steps, and uses them up.
func (j *job) timelines(ctx context.Context) (*timeline.Run, error) {
	run := &timeline.Run{
		Catalog: &catalog.Catalog{Clock: clock, Ranks: make([]otf2.Location, len(j.ranks))},
		Start:   math.MaxInt64,
		End:     math.MinInt64,
		Loss:    timeline.Loss{Cut: timeline.NoCut},
	}
	for i, r := range j.ranks {
		r.main.timeline = &timeline.Thread{Name: fmt.Sprint("rank", r.number), Index: int32(i), Rank: int32(i)}
		run.Threads = append(run.Threads, r.main.timeline)
		run.Start = min(run.Start, r.start())
	}
	for _, r := range j.ranks {
		r.addGlooPauses()
		r.addHelperPauses()
		r.addThreadsTo(run)
	}

	err := parallel.ForEach(ctx, len(j.ranks), nil, func(ctx context.Context, i int) error {
		j.ranks[i].writeSteps(run.Start)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for _, thread := range run.Threads {
		run.End = max(run.End, thread.End())
	}
	return run, nil
}
