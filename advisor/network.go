package advisor

import "github.com/pathtune/pathtune/internal/diagnose"

// Network is the communication on the critical path: the time in which MPI calls move data, and the delays of edges.
type Network struct {
	// Critical is that time, and Of the length of the path, or of its part within the phase.
	Critical, Of float64
	IsPhase      bool
	// Calls has the MPI time on the path, the longest first.
	Calls []Call
	// IdealGain is the gain if communication took no time. HalvedGain is that for half, or nil if it was not worked out.
	IdealGain  float64
	HalvedGain *float64
}

// Call is an MPI function as called from one function. Caller is empty if there is none.
type Call struct {
	Name, Caller    string
	Critical, Total float64
}

// Link is the part of a master that sends the tasks their files.
type Link struct {
	// Busy is how long it sends.
	Busy float64
	// HalvedLink and HalvedCode are the gains, in the same schedule, from half the time for all transfers and for all code.
	HalvedLink, HalvedCode float64
}

func newNetwork(n *diagnose.Network) *Network {
	if n == nil {
		return nil
	}
	return &Network{
		Critical:   n.Critical,
		Of:         n.Of,
		IsPhase:    n.IsPhase,
		Calls:      convert(n.Calls, func(call diagnose.Call) Call { return Call(call) }),
		IdealGain:  n.IdealGain,
		HalvedGain: n.HalvedGain,
	}
}
