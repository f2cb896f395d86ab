package placement

import (
	"cmp"
	"slices"
)

// Baseline is the current placement, or else what mpirun does unasked: it fills each node's CPUs in turn.
func (p *Problem) Baseline() Placement {
	if p.Current != nil {
		return slices.Clone(p.Current)
	}
	return p.fill(indices(len(p.Nodes)))
}

// fastestFirst fills the nodes in order of speed, which keeps neighbouring ranks together.
func (p *Problem) fastestFirst() Placement {
	return p.fill(p.nodesByFalling(func(node int32) float64 { return p.Nodes[node].Speed }))
}

// fill gives each of the nodes a rank for each CPU, and begins again while ranks are left.
func (p *Problem) fill(nodes []int32) Placement {
	ranks := p.Ranks()
	placement := make(Placement, 0, ranks)
	for turn := 0; len(placement) < ranks; turn++ {
		node := nodes[turn%len(nodes)]
		for range min(p.Nodes[node].CPUs, ranks-len(placement)) {
			placement = append(placement, node)
		}
	}
	return placement
}

// heaviestFirst gives each rank in turn the node where it would run fastest, whatever it sends.
func (p *Problem) heaviestFirst() Placement {
	var loads []float64 // as shares of their program's heaviest
	for _, program := range p.Programs {
		heaviest := slices.Max(program.Loads)
		for _, load := range program.Loads {
			loads = append(loads, load/heaviest)
		}
	}

	placement := make(Placement, len(loads))
	loadOn := make([]float64, len(p.Nodes))
	timeOn := func(node int32, load float64) float64 {
		loadPerCPU := (loadOn[node] + load) / float64(p.Nodes[node].CPUs)
		return max(load, loadPerCPU) / p.Nodes[node].Speed
	}
	for _, rank := range byFalling(loads) {
		fastest := int32(0)
		for node := range int32(len(p.Nodes)) {
			if timeOn(node, loads[rank]) < timeOn(fastest, loads[rank]) {
				fastest = node
			}
		}
		placement[rank] = fastest
		loadOn[fastest] += loads[rank]
	}
	return placement
}

// byFalling returns the indices of some values, the greatest first. Equal ones keep their order.
func byFalling(values []float64) []int32 {
	order := indices(len(values))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
	return order
}

func indices(count int) []int32 {
	all := make([]int32, count)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}
