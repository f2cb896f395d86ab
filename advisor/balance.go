package advisor

import (
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Balance is how evenly a run spreads its work, and what evening it out would gain.
type Balance struct {
	Makespan float64
	// DataParallel is set if most processors spend about the same time in the same functions as the critical path does,
	// so that there are many near-identical critical paths. Alike is how many processors resemble each other.
	DataParallel bool
	Alike        int
	// The POP efficiencies, each from 0 to 1. Their product is the share of all processor time that is spent in code.
	LoadBalance, Serialisation, Transfer float64
	// Functions come in order of gain, and Processors in order of the waiting that they cause.
	Functions  []UnevenFunction
	Processors []LateProcessor
	// Serial has the functions that one processor runs alone and that are much of the critical path, the longest there first.
	// They have no Gain, since the trace does not show where the others could run them.
	Serial   []UnevenFunction
	Warnings []trace.Warning
}

// UnevenFunction is a function with more time on the critical path than on an average processor that runs it.
type UnevenFunction struct {
	Function       taskgraph.Function
	Critical, Mean float64
	// Heaviest is the processor with the most time in it, and Most that time.
	Heaviest string
	Most     float64
	// Gain is from giving every processor that runs it the same time in it.
	Gain float64
}

// LateProcessor is a processor that others wait for.
type LateProcessor struct {
	Name string
	// Code is its time in code, and Waiting the time that the others together wait directly for it.
	Code, Waiting float64
	// Gain is from bringing it down to the mean in each function.
	Gain float64
}

// FindImbalance looks at the ten functions and the five processors that are furthest out of balance.
func FindImbalance(run *trace.Run) (*Balance, error) {
	found, err := diagnose.FindImbalance(run)
	if err != nil {
		return nil, err
	}
	balance := newBalance(found)
	balance.Warnings = diagnose.Warnings(run)
	return balance, nil
}

func newBalance(b *diagnose.Balance) *Balance {
	if b == nil {
		return nil
	}
	newFunction := func(f diagnose.UnevenFunction) UnevenFunction { return UnevenFunction(f) }
	return &Balance{
		Makespan:      b.Makespan,
		DataParallel:  b.DataParallel,
		Alike:         b.Alike,
		LoadBalance:   b.LoadBalance,
		Serialisation: b.Serialisation,
		Transfer:      b.Transfer,
		Functions:     convert(b.Functions, newFunction),
		Processors:    convert(b.Processors, func(p diagnose.LateProcessor) LateProcessor { return LateProcessor(p) }),
		Serial:        convert(b.Serial, newFunction),
	}
}
