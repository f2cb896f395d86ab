package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// demands is the rules in the form that the simulator works with. Hosts and pools are one list of stocks here, the hosts
// first, and the many jobs that need the same share one Demand.
type demands struct {
	// Stocks has the units of each host and pool at the start.
	Stocks  []int
	Demands []Demand

	demandOf []int32 // by job, or None
	// tolerance is sameInstant where jobs hold something. Elsewhere a near tie changes no more than the rounding itself.
	tolerance float64
}

// Demand is all that some jobs need.
type Demand struct {
	// Needs refer to Stocks, and no amount is more than its stock.
	Needs []Need
	// Queue is where the jobs wait. All demands that share a stock, directly or through others, have the same queue.
	// It is numbered as the first of those stocks.
	Queue int32
	// Waits is false if the jobs only give.
	Waits bool
}

// DemandOf returns the index of a job's demand, or None.
func (d *demands) DemandOf(job int32) int32 { return d.demandOf[job] }

// NeedsOf returns what a job needs of the Stocks.
func (d *demands) NeedsOf(job int32) []Need {
	if d.demandOf[job] == None {
		return nil
	}
	return d.Demands[d.demandOf[job]].Needs
}

func (s *System) gatherDemands() demands {
	gathered := demands{demandOf: slices.Repeat([]int32{None}, s.jobs)}
	for _, host := range s.Hosts {
		gathered.Stocks = append(gathered.Stocks, host.Cores)
	}
	for _, pool := range s.Pools {
		gathered.Stocks = append(gathered.Stocks, pool.Size)
	}

	known := &needsTree{demand: None}
	var needs []Need
	for job := range int32(len(s.Claims)) {
		needs = s.appendNeeds(needs[:0], job)
		if len(needs) == 0 {
			continue
		}
		leaf := known.find(needs)
		if leaf.demand == None {
			leaf.demand = gathered.add(slices.Clone(needs))
		}
		gathered.demandOf[job] = leaf.demand
	}

	gathered.assignQueues()
	return gathered
}

// appendNeeds puts a job's cores first.
func (s *System) appendNeeds(needs []Need, job int32) []Need {
	claim := &s.Claims[job]
	if cores := s.CoresOf(job); cores > 0 {
		needs = append(needs, Need{Pool: claim.Host, Amount: cores})
	}

	isJoin := s.HasHosts() && s.widths[job] == 0
	for _, need := range claim.Needs {
		if s.Pools[need.Pool].Limit == NoLimit {
			continue
		}
		amount := max(need.Amount, 1)
		if need.Use == Holds {
			amount = min(need.Amount, s.Pools[need.Pool].Size)
		}
		if amount > 0 && (need.Use != Holds || !isJoin) {
			needs = append(needs, Need{Pool: int32(len(s.Hosts)) + need.Pool, Amount: amount, Use: need.Use})
		}
	}
	return needs
}

func (d *demands) add(needs []Need) int32 {
	demand := Demand{Needs: needs}
	for _, need := range needs {
		demand.Waits = demand.Waits || need.Use != Gives
		if need.Use == Holds {
			d.tolerance = sameInstant
		}
	}
	d.Demands = append(d.Demands, demand)
	return int32(len(d.Demands) - 1)
}

// assignQueues is a union-find over the stocks.
func (d *demands) assignQueues() {
	queues := numeric.NewDisjointSets(len(d.Stocks))
	for _, demand := range d.Demands {
		for _, need := range demand.Needs[1:] {
			first := queues.RootOf(demand.Needs[0].Pool)
			other := queues.RootOf(need.Pool)
			queues.Join(max(first, other), min(first, other))
		}
	}
	for i := range d.Demands {
		d.Demands[i].Queue = queues.RootOf(d.Demands[i].Needs[0].Pool)
	}
}

// needsTree finds the demand for a list of needs, since a list cannot be the key of a map.
type needsTree struct {
	demand   int32
	branches map[Need]*needsTree
}

func (t *needsTree) find(needs []Need) *needsTree {
	for _, need := range needs {
		next := t.branches[need]
		if next == nil {
			if t.branches == nil {
				t.branches = map[Need]*needsTree{}
			}
			next = &needsTree{demand: None}
			t.branches[need] = next
		}
		t = next
	}
	return t
}
