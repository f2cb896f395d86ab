package decode

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/cuts"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Options are explained at trace.Options.
type Options struct {
	WholeRun     bool
	EagerLimit   uint64
	MessageSizes bool
	Strict       bool
	Progress     func(bytes int, total int64)
}

// Source is an archive, and how to decode it.
type Source struct {
	Archive *otf2.Archive
	Catalog *catalog.Catalog
	Options
	// Corrections has what to add to each rank's times, or is nil.
	Corrections []timeline.Correction
	// Stretch is nil if the whole trace is read.
	Stretch *cuts.Stretch
}

// pass is one reading of all event files.
type pass struct {
	Source
	run      *timeline.Run
	progress func(bytes int)
	// hasThreads is by rank. It is set if the process has further threads, whether or not they turn out to be modelled.
	hasThreads []bool
	// unmerged has, for each such rank, the communication of each of its threads that is modelled.
	unmerged [][]*communication
	// streams is by rank.
	streams [][]otf2.Location
}

// Uncut decodes each location up to its own first fault. Most callers want SoundPart.
func Uncut(ctx context.Context, source Source) (*timeline.Run, error) {
	return decodeWith(ctx, source, timeline.Loss{Cut: timeline.NoCut})
}

func decodeWith(ctx context.Context, source Source, loss timeline.Loss) (*timeline.Run, error) {
	p := newPass(source, loss)
	further := p.sortLocations()
	if err := p.decodeRanks(ctx); err != nil {
		return nil, err
	}
	if err := p.decodeFurther(ctx, further); err != nil {
		return nil, err
	}
	p.findTimedPart()
	if err := p.decodeStreams(ctx); err != nil {
		return nil, err
	}

	err := inParallel(ctx, len(p.unmerged), func(rank int) {
		if p.hasThreads[rank] {
			mergeThreads(p.run, p.unmerged[rank])
		}
	})
	return p.run, err
}

func newPass(source Source, loss timeline.Loss) *pass {
	ranks := len(source.Catalog.Ranks)
	p := &pass{
		Source:     source,
		run:        &timeline.Run{Catalog: source.Catalog, Loss: loss, Corrections: source.Corrections},
		hasThreads: make([]bool, ranks),
		unmerged:   make([][]*communication, ranks),
		streams:    make([][]otf2.Location, ranks),
	}
	if source.Progress != nil {
		total := source.Archive.EventBytes()
		p.progress = func(bytes int) { source.Progress(bytes, total) }
	}
	return p
}

// sortLocations gives the run its ranks and the locations that it ignores, notes the streams, and returns the ranks' further threads.
func (p *pass) sortLocations() (further []*timeline.Thread) {
	rankOfProcess := map[uint32]int32{}
	for i, location := range p.Catalog.Ranks {
		rank := int32(i)
		p.run.Threads = append(p.run.Threads, &timeline.Thread{Location: location, Index: rank, Rank: rank})
		if _, isTaken := rankOfProcess[location.Process]; !isTaken {
			rankOfProcess[location.Process] = rank
		}
	}

	for _, location := range p.Catalog.OtherLocations {
		switch rank, isOfRank := rankOfProcess[p.Catalog.ProcessOf(location)]; {
		case isOfRank && location.Type == otf2.LocationThread:
			further = append(further, &timeline.Thread{Location: location, Rank: rank})
			p.hasThreads[rank] = true
		case isOfRank && location.Type == otf2.LocationStream:
			p.streams[rank] = append(p.streams[rank], location)
		default:
			p.run.Ignored = append(p.run.Ignored, timeline.IgnoredLocation{Location: location})
		}
	}
	return further
}

func (p *pass) decodeRanks(ctx context.Context) error {
	return inParallel(ctx, len(p.run.Threads), func(rank int) {
		noted := newDecoder(p, p.run.Threads[rank]).decode(ctx)
		if p.hasThreads[rank] {
			p.unmerged[rank] = []*communication{noted}
		} else if noted.messages.hasCancelled {
			dropCancelled(noted.thread)
		}
	})
}

// decodeFurther decodes the further threads, and counts the events of the ignored locations meanwhile.
func (p *pass) decodeFurther(ctx context.Context, further []*timeline.Thread) error {
	noted := make([]*communication, len(further))
	err := inParallel(ctx, len(further)+len(p.run.Ignored), func(i int) {
		if i < len(further) {
			noted[i] = newDecoder(p, further[i]).decode(ctx)
		} else {
			p.countIgnored(ctx, &p.run.Ignored[i-len(further)])
		}
	})
	if err != nil {
		return err
	}
	for i, thread := range further {
		p.addThread(thread, noted[i])
	}
	return nil
}

func (p *pass) addThread(thread *timeline.Thread, noted *communication) {
	first := p.run.Threads[thread.Rank]
	if thread.Ending.Fault != nil && !thread.Ending.CoversRun {
		// Any of its rank's messages may be missing.
		first.Gap = timeline.Gap{Exists: true, Last: timeline.NoCall}
	}

	if thread.Meetings.IsEmpty() && !noted.hasCommunicated && !thread.GPU.HasLaunches() {
		p.run.Ignored = append(p.run.Ignored, timeline.IgnoredLocation{
			Location: thread.Location,
			Events:   thread.Counts.Events,
			RunsCode: thread.Counts.Abandoned > 0 || thread.Work.SelfTimes() > 0,
			Fault:    thread.Ending.Fault,
		})
		return
	}
	thread.Index = int32(len(p.run.Threads))
	p.run.Threads = append(p.run.Threads, thread)
	first.Further = append(first.Further, thread)
	p.unmerged[thread.Rank] = append(p.unmerged[thread.Rank], noted)
}

func (p *pass) findTimedPart() {
	start := int64(math.MaxInt64)
	end := int64(math.MinInt64)
	for _, rank := range p.run.Ranks() {
		if rank.HasRecord() {
			start = min(start, rank.Start)
			end = max(end, rank.End())
		}
	}
	if p.beginsAtCut() { // The stretch before has the time up to the last rank's entry.
		start = slices.MaxFunc(p.run.Ranks(), func(a, b *timeline.Thread) int { return cmp.Compare(a.Start, b.Start) }).Start
	}
	if start <= end {
		p.run.Start, p.run.End = start, end
	}
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	return parallel.ForEach(ctx, count, nil, func(ctx context.Context, i int) error {
		do(i)
		return ctx.Err()
	})
}
