package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// This file has what differs where only a stretch of the trace is read. Package cuts explains those.

// events opens a location's file, or its part of the stretch.
func (s *Source) events(location otf2.Location, progress func(bytes int)) (*otf2.EventReader, error) {
	reader, err := s.Archive.Events(location, progress)
	if err == nil && s.Stretch != nil {
		part := s.Stretch.Parts[location.ID]
		reader.Confine(part.From, part.To)
	}
	return reader, err
}

// mostBytesToPoolWhole is the size of a trace that every process can pass over in about a second.
const mostBytesToPoolWhole = 256 << 20

// eventsToPool opens what the samples are pooled from. A stretch of a small trace has too few of its own.
func (s *Source) eventsToPool(location otf2.Location) (*otf2.EventReader, error) {
	if s.Stretch != nil && s.Stretch.TraceBytes <= mostBytesToPoolWhole {
		return s.Archive.Events(location, nil)
	}
	return s.events(location, nil)
}

func (s *Source) beginsAtCut() bool { return s.Stretch != nil && !s.Stretch.IsFirst }
func (s *Source) endsAtCut() bool   { return s.Stretch != nil && !s.Stretch.IsLast }

// resumeAtCut sets a rank up as it stands when it enters the collective, which will be its call 0.
func (d *decoder) resumeAtCut() {
	part := d.pass.Stretch.Parts[d.thread.Location.ID]
	d.tasks.phase = duringMPI
	d.calls.hasInit = part.HasInit

	for _, region := range part.Regions {
		if function := d.pass.Catalog.Functions[region]; function != nil {
			site := d.stack.site(d.stack.topSite(), function)
			d.stack.frames = append(d.stack.frames, frame{region: region, site: site, task: timeline.NoCall})
		}
	}
	for _, context := range part.Contexts { // The first event opens these.
		if where := d.pass.Catalog.Contexts[context]; where != nil && !where.IsSampled {
			d.sampler.instrumented++
		}
	}

	noted := d.calls.communication
	for _, request := range part.Receives {
		noted.receive(&otf2.Event{Kind: otf2.IrecvRequest, Request: request}, 0)
	}
	for i := range part.Resent {
		class := catalog.Plain
		if part.Resent[i].Kind == otf2.Send { // It has returned, and so waits for nobody.
			class = catalog.BufferedSend
		}
		noted.send(&part.Resent[i], 0, class)
	}
	noted.sizes = callSizes{}
	for _, channel := range d.thread.Channels {
		channel.BytesSent = 0 // The stretch before has counted them.
	}
}

// endAtCut takes back the entry into the collective, and leaves what is under way to the next stretch.
func (d *decoder) endAtCut() {
	d.thread.Ending.CoversRun = true
	d.thread.Counts.Events--
	if d.calls.function != nil {
		visits := &d.stack.sites[d.calls.site].Visits
		*visits = max(0, *visits-1)
		d.calls.function = nil
	}

	d.calls.communication.requests = requestTable{}
	for _, underWay := range d.pass.Stretch.Parts[d.thread.Location.ID].Unreceived {
		envelope := timeline.Envelope{Peer: underWay.Receiver, Comm: underWay.Comm, Tag: underWay.Tag}
		if channel := d.thread.Channels[envelope]; channel != nil {
			channel.DropLastSends(uint32(underWay.Count))
		}
	}
}
