package decode

import (
	"context"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// countIgnored reads a location that is not modelled, for what the warnings say of it.
func (p *pass) countIgnored(ctx context.Context, ignored *timeline.IgnoredLocation) {
	reader, err := p.events(ignored.Location, p.progress)
	if err != nil {
		ignored.Fault = err
		return
	}

	depth := 0
	var busySince uint64
	for reader.Next() {
		ignored.Events++
		if isCancelled(ctx, ignored.Events) {
			break
		}
		event := reader.Event()
		switch event.Kind {
		case otf2.Enter:
			if depth == 0 {
				busySince = event.Time
				ignored.RunsCode = true
			}
			depth++
		case otf2.Leave:
			if depth == 1 && event.Time > busySince {
				ignored.Busy += int64(event.Time - busySince)
			}
			depth = max(depth-1, 0)
		case otf2.Send, otf2.Isend, otf2.Recv, otf2.Irecv:
			ignored.Messages++
		}
	}
	ignored.Fault = reader.Close()
}
