package bench

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// thesisInput is some programs and a cluster, under the name that Meijer's thesis has for them.
// The thesis gives the shapes of its three inputs, and no numbers. The numbers in this file are ours.
type thesisInput struct {
	name    string
	problem *placement.Problem
}

// thesisInputs returns 7b, 9 and 16d. In the last, the hub lets one task on each node run at 3/8 of its speed, and
// pairs of neighbours at the 1/2 that their CPUs allow; three on a node would have 1/3.
func thesisInputs() ([]thesisInput, error) {
	described := []struct {
		name     string
		platform sched.Platform
		programs []placement.Program
	}{
		{
			name:     "7b",
			platform: fiveHubs([]int{1, 1, 2, 2, 3, 3, 4, 4, 0}, nil),
			programs: append(smallPrograms(), chain()),
		},
		{
			name:     "9",
			platform: fiveHubs([]int{1, 1, 2, 2, 3, 3, 4, 4, 0, 0}, []int{0, 1, 8, 9}),
			programs: append(smallPrograms(), ring{tasks: 8, toNext: 0.25, toFourth: 0.5, dependency: 0.7}.program()),
		},
		{
			name:     "16d",
			platform: oneHub(),
			programs: []placement.Program{ring{tasks: 16, toNext: 1, toFourth: 1}.program()},
		},
	}

	var inputs []thesisInput
	for _, input := range described {
		cluster, err := placement.NewCluster(input.platform)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, thesisInput{name: input.name, problem: &placement.Problem{Cluster: cluster, Programs: input.programs}})
	}
	return inputs, nil
}

func channel(from, to int, bytes float64) trace.Traffic {
	return trace.Traffic{From: from, To: to, Bytes: bytes, Messages: 1}
}

// smallPrograms are a star twice, with different dependency, and four serial programs.
func smallPrograms() []placement.Program {
	serial := placement.Program{Priority: 1, Loads: []float64{1}}
	return []placement.Program{star(1), star(0.3), serial, serial, serial, serial}
}

func star(dependency float64) placement.Program {
	return placement.Program{
		Priority:   3,
		Dependency: dependency,
		Loads:      []float64{1, 0.6, 0.8, 0.5},
		Traffic: []trace.Traffic{
			channel(0, 1, 0.05), channel(1, 0, 0.05),
			channel(0, 2, 1), channel(2, 0, 1),
			channel(0, 3, 0.3), channel(3, 0, 0.3),
		},
	}
}

func chain() placement.Program {
	return placement.Program{
		Priority:   6,
		Dependency: 0.7,
		Loads:      []float64{1, 0.7, 0.9, 0.6, 0.8},
		Traffic: []trace.Traffic{
			channel(0, 1, 0.8), channel(1, 2, 0.4), channel(2, 3, 0.8), channel(3, 4, 0.4),
			channel(4, 0, 0.2), channel(2, 0, 0.3),
		},
	}
}

// ring is equal tasks, each of which sends some bytes to the next and to the fourth ahead.
type ring struct {
	tasks      int
	toNext     float64
	toFourth   float64
	dependency float64
}

func (r ring) program() placement.Program {
	program := placement.Program{Priority: float64(r.tasks), Dependency: r.dependency, Loads: slices.Repeat([]float64{1}, r.tasks)}
	for task := range r.tasks {
		program.Traffic = append(program.Traffic, channel(task, (task+1)%r.tasks, r.toNext), channel(task, (task+4)%r.tasks, r.toFourth))
	}
	return program
}

// node is a machine of a cluster.
type node struct {
	hub       int
	cpus      int
	speed     float64
	bandwidth float64
}

func (n node) addTo(platform *sched.Platform) {
	name := fmt.Sprint("n", len(platform.Nodes))
	platform.Nodes = append(platform.Nodes, sched.Node{Name: name, Processors: n.cpus, Hub: n.hub})
	for cpu := range n.cpus {
		processor := sched.Processor{Name: fmt.Sprint(name, "/", cpu), Speed: n.speed, Bandwidth: n.bandwidth}
		platform.Processors = append(platform.Processors, processor)
	}
}

// fiveHubs has nodes twice as fast, with lines to match, on the hubs 2 to 4. The line from hub 0 to 3 is the long one.
func fiveHubs(hubOfNode, nodesWithTwoCPUs []int) sched.Platform {
	const firstFastHub = 2
	platform := sched.Platform{SwitchDelay: 0.01}
	for _, capacity := range []float64{12, 6, 12, 12, 6} {
		platform.Hubs = append(platform.Hubs, sched.Hub{Capacity: capacity, Latency: 0.005})
	}
	platform.Lines = []sched.Line{
		{From: 0, To: 1, Capacity: 3, Latency: 0.01},
		{From: 0, To: 2, Capacity: 6, Latency: 0.01},
		{From: 0, To: 3, Capacity: 6, Latency: 0.05},
		{From: 3, To: 4, Capacity: 3, Latency: 0.01},
	}

	for index, hub := range hubOfNode {
		next := node{hub: hub, cpus: 1, speed: 1, bandwidth: 3}
		if slices.Contains(nodesWithTwoCPUs, index) {
			next.cpus = 2
		}
		if hub >= firstFastHub {
			next.speed *= 2
			next.bandwidth *= 2
		}
		next.addTo(&platform)
	}
	return platform
}

// oneHub has 16 equal nodes.
func oneHub() sched.Platform {
	platform := sched.Platform{Hubs: []sched.Hub{{Capacity: 12}}}
	for range 16 {
		node{cpus: 1, speed: 1, bandwidth: 4}.addTo(&platform)
	}
	return platform
}
