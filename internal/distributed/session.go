package distributed

import (
	"context"
	"errors"
	"sync"

	"github.com/pathtune/pathtune/internal/base/garbage"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Session is one process's part in a command. The first calls Read and then End, and every other only Serve.
type Session struct {
	group   peers.Group
	reading trace.Options
	// stretch is this process's own.
	stretch *trace.Run

	// asking keeps the questions of several goroutines apart.
	asking  sync.Mutex
	failure error
}

// New takes how the trace is read, which is the same in all processes.
func New(group peers.Group, reading trace.Options) *Session {
	*hidden.Of(&reading) = group
	return &Session{group: group, reading: reading}
}

type requestKind uint8

const (
	end requestKind = iota
	read
	shortenNetwork
	sweep
	look
)

// request has the fields that its kind needs.
type request struct {
	Kind     requestKind
	Path     string
	Share    float64
	Scale    []float64
	Question diagnose.Question
}

// reply has the field that its request's kind asks for.
type reply struct {
	Summary  summary
	Critical graph.Critical
	Answer   diagnose.Answer
}

// Serve answers the first process until that ends the session. It returns an error only if the group itself fails.
func (s *Session) Serve(ctx context.Context) error {
	defer garbage.CollectOften()()
	for {
		asked, err := peers.Tell(s.group, request{}, nil)
		if err != nil || asked.Kind == end {
			return err
		}
		answered, failure := s.answer(ctx, asked)
		if _, err := peers.Collect(s.group, answered, failure); err != nil {
			return err
		}
	}
}

// ask returns everybody's reply. After one failure it asks no more.
func (s *Session) ask(ctx context.Context, asked request) ([]reply, error) {
	s.asking.Lock()
	defer s.asking.Unlock()
	var replies []reply
	if s.failure == nil {
		_, s.failure = peers.Tell(s.group, asked, nil)
	}
	if s.failure == nil {
		own, failure := s.answer(ctx, asked)
		replies, s.failure = peers.Collect(s.group, own, failure)
	}
	return replies, s.failure
}

// End lets the others go. If it returns an error, all that the command has worked out is void.
func (s *Session) End() error {
	s.asking.Lock()
	defer s.asking.Unlock()
	_, err := peers.Tell(s.group, request{Kind: end}, nil)
	if s.failure != nil {
		return s.failure
	}
	return err
}

func (s *Session) answer(ctx context.Context, asked request) (answered reply, err error) {
	switch asked.Kind {
	case read:
		err = s.readStretch(ctx, asked.Path)
	case shortenNetwork:
		var faster *taskgraph.Graph
		faster, err = transform.Rearranged(s.stretch, s.stretch.Graph, nil, asked.Share)
		s.stretch = withGraph(s.stretch, faster)
	case sweep:
		arrays := graph.Of(s.stretch.Graph)
		return reply{Critical: *graph.Longest(arrays.Edges, arrays.Work, asked.Scale)}, nil
	case look:
		arrays := graph.Of(s.stretch.Graph)
		charged := graph.Variant(s.stretch.Graph, asked.Question.Calls, arrays.Edges, arrays.Work)
		return reply{Answer: diagnose.LookAtStretch(withGraph(s.stretch, charged), asked.Question)}, nil
	default:
		err = errors.New("the processes are not the same version of pathtune")
	}
	if err == nil {
		answered.Summary = summaryOf(s.stretch)
	}
	return answered, err
}

func (s *Session) readStretch(ctx context.Context, path string) (err error) {
	s.stretch, err = trace.Read(ctx, path, s.reading)
	if err == nil {
		err = checkOrder(s.stretch)
	}
	if err := peers.FirstFailure(s.group, err); err != nil {
		return err
	}
	return replay.AgreeOnWhole(s.group, s.stretch)
}

func withGraph(run *trace.Run, g *taskgraph.Graph) *trace.Run {
	other := *run
	other.Graph = g
	return &other
}

// Read has all processes read their stretches of a trace, and returns the outline of the whole.
func (s *Session) Read(ctx context.Context, path string) (*trace.Run, error) {
	replies, err := s.ask(ctx, request{Kind: read, Path: path})
	if err != nil {
		return nil, err
	}
	return s.outlineRun(replies)
}

// WithFasterNetwork takes a share off all communication in the stretches, for good. It returns a run like the given one,
// which must not be swept any more.
func (s *Session) WithFasterNetwork(ctx context.Context, run *trace.Run, share float64) (*trace.Run, error) {
	replies, err := s.ask(ctx, request{Kind: shortenNetwork, Share: share})
	if err != nil {
		return nil, err
	}
	g, err := s.outlineGraph(run.Graph.Calls(), replies)
	return withGraph(run, g), err
}
