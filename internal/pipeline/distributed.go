package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/pathtune/pathtune/internal/distributed"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/peers/relay"
	"github.com/pathtune/pathtune/trace"
)

// Sharing says whether the processes of a job share one trace.
type Sharing struct {
	IsOn bool
	// Compiler is the mpicc of the launcher's MPI, or empty.
	Compiler string
}

// flagsForSharing are those that need no more of a graph than sweeps by call path. A new flag is refused until it is listed.
var flagsForSharing = []string{
	"distributed", "mpicc", "format", "input-format", "whole-run", "strict", "eager-limit", "farm",
	"by", "inclusive", "own", "library", "leaves",
	"top", "max-improvement", "limits", "budget", "goal", "malus", "solver", "time-limit",
	"improve", "network", "tree",
}

// turnOfFirst is how long the others leave it to the first process to say that MPI does not start. The launcher then ends them.
const turnOfFirst = 3 * time.Second

type groupKey struct{}

// WithGroup has a call share its trace with that group, in the place of the processes that a launcher has started.
func WithGroup(ctx context.Context, group peers.Group) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}

// Perform runs a request: in this process alone, or with the others of its job.
func (c *Call) Perform(ctx context.Context, request Request) error {
	if !c.Sharing.IsOn {
		if c.Sharing.Compiler != "" {
			return errors.New("--mpicc goes with --distributed")
		}
		return request.Run(ctx, c)
	}

	if group, isGiven := ctx.Value(groupKey{}).(peers.Group); isGiven {
		return c.performIn(ctx, group, request)
	}
	group, err := relay.Start(cmp.Or(c.Sharing.Compiler, os.Getenv("MPICC")), c.Stderr)
	if err != nil {
		return failureToStart(err)
	}
	defer group.Close()
	if group.Number() != peers.First {
		signal.Ignore(os.Interrupt) // srun hands Ctrl-C to all, and the first ends its search.
	}
	return c.performIn(ctx, group, request)
}

func failureToStart(err error) error {
	if relay.NumberFromLauncher() == peers.First {
		return badInput(err)
	}
	time.Sleep(turnOfFirst)
	if errors.Is(err, relay.ErrOtherMPI) {
		return &StatusError{Status: StatusBadInput}
	}
	return badInput(err) // This node alone may lack a compiler.
}

// performIn is for every member of a group. Only the first prints, or returns an error that has anything to say.
func (c *Call) performIn(ctx context.Context, group peers.Group, request Request) error {
	reading := c.Reading
	reading.Used = &c.usedInSharing
	session := distributed.New(group, reading)
	if group.Number() != peers.First {
		if session.Serve(ctx) != nil {
			return &StatusError{Status: StatusBadInput}
		}
		return nil
	}
	if group.Size() > 1 {
		c.session = session
	}

	// The output is held back, since any process may fail until the end.
	var results, notes bytes.Buffer
	stdout := c.Stdout
	stderr := c.Stderr
	c.Stdout = &results
	c.Stderr = &notes
	err := c.checkSharing()
	if err == nil {
		err = request.Run(ctx, c)
	}
	switch failure := session.End(); {
	case errors.Is(failure, relay.ErrLost):
		return &StatusError{Status: StatusBadInput}
	case failure != nil:
		return badInput(failure)
	}

	_, _ = io.Copy(stderr, &notes) // Warnings that cannot be written fail no command.
	if _, failure := io.Copy(stdout, &results); failure != nil {
		return badInput(failure)
	}
	return err
}

func (c *Call) checkSharing() error {
	for _, flag := range c.Flags {
		needsTasks := flag.Name == "by" && (flag.Values[0] == "task" || flag.Values[0] == "segment")
		if needsTasks || !slices.Contains(flagsForSharing, flag.Name) {
			return fmt.Errorf("%s needs the whole graph in one process, and so does not go with --distributed", flag.forShell()[0])
		}
	}
	if len(runsOf(c.Inputs)) > 1 {
		return errors.New("--distributed takes one trace")
	}
	return nil
}

// readShared is read for the first of several processes.
func (c *Call) readShared(ctx context.Context, path string) (*trace.Run, error) {
	run, err := c.session.Read(ctx, path)
	if err != nil {
		return nil, badInput(err)
	}
	c.noteReading(c.usedInSharing)
	return run, nil
}
