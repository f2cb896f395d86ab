package bench

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// The thesis gives the shapes of its three inputs, and no numbers. These are ours.

func channel(from, to int, bytes float64) trace.Traffic {
	return trace.Traffic{From: from, To: to, Bytes: bytes, Messages: 1}
}

func program(priority, dependency float64, loads []float64, traffic ...trace.Traffic) placement.Program {
	return placement.Program{Priority: priority, Dependency: dependency, Loads: loads, Traffic: traffic}
}

// ring links each of so many equal tasks to the next, and to the fourth ahead with so many times the traffic.
func ring(tasks int, bytes, ahead, dependency float64) placement.Program {
	p := program(float64(tasks), dependency, slices.Repeat([]float64{1}, tasks))
	for task := range tasks {
		p.Traffic = append(p.Traffic, channel(task, (task+1)%tasks, bytes), channel(task, (task+4)%tasks, ahead*bytes))
	}
	return p
}

// smallPrograms are a star twice, with different dependency, and four serial programs.
func smallPrograms() []placement.Program {
	star := func(dependency float64) placement.Program {
		return program(3, dependency, []float64{1, 0.6, 0.8, 0.5}, channel(0, 1, 0.05), channel(1, 0, 0.05), channel(0, 2, 1), channel(2, 0, 1), channel(0, 3, 0.3), channel(3, 0, 0.3))
	}
	return append([]placement.Program{star(1), star(0.3)}, slices.Repeat([]placement.Program{program(1, 0, []float64{1})}, 4)...)
}

func addNode(platform *sched.Platform, hub, cpus int, speed, bandwidth float64) {
	name := fmt.Sprint("n", len(platform.Nodes))
	platform.Nodes = append(platform.Nodes, sched.Node{Name: name, Processors: cpus, Hub: hub})
	for cpu := range cpus {
		platform.Processors = append(platform.Processors, sched.Processor{Name: fmt.Sprint(name, "/", cpu), Speed: speed, Bandwidth: bandwidth})
	}
}

// fiveHubs has nodes twice as fast, with lines to match, on the hubs 2 to 4. The line from hub 0 to 3 is the long one.
func fiveHubs(hubOf []int, dual ...int) sched.Platform {
	platform := sched.Platform{SwitchDelay: 0.01}
	for _, capacity := range []float64{12, 6, 12, 12, 6} {
		platform.Hubs = append(platform.Hubs, sched.Hub{Capacity: capacity, Latency: 0.005})
	}
	platform.Lines = []sched.Line{
		{From: 0, To: 1, Capacity: 3, Latency: 0.01}, {From: 0, To: 2, Capacity: 6, Latency: 0.01},
		{From: 0, To: 3, Capacity: 6, Latency: 0.05}, {From: 3, To: 4, Capacity: 3, Latency: 0.01},
	}
	for node, hub := range hubOf {
		cpus, speed := 1, 1.0
		if slices.Contains(dual, node) {
			cpus = 2
		}
		if hub >= 2 {
			speed = 2
		}
		addNode(&platform, hub, cpus, speed, 3*speed)
	}
	return platform
}

// thesisProblems returns 7b, 9 and 16d. In the last, the hub lets one task on each node run at 3/8 of its speed, and
// pairs of neighbours at the 1/2 that their CPUs allow; three on a node would have 1/3.
func thesisProblems() (names []string, problems []*placement.Problem, _ error) {
	hubOf := []int{1, 1, 2, 2, 3, 3, 4, 4, 0}
	chain := program(6, 0.7, []float64{1, 0.7, 0.9, 0.6, 0.8}, channel(0, 1, 0.8), channel(1, 2, 0.4), channel(2, 3, 0.8), channel(3, 4, 0.4), channel(4, 0, 0.2), channel(2, 0, 0.3))
	dedicated := sched.Platform{Hubs: []sched.Hub{{Capacity: 12}}}
	for range 16 {
		addNode(&dedicated, 0, 1, 1, 4)
	}
	for i, platform := range []sched.Platform{fiveHubs(hubOf), fiveHubs(append(hubOf, 0), 0, 1, 8, 9), dedicated} {
		cluster, err := placement.NewCluster(platform)
		if err != nil {
			return nil, nil, err
		}
		programs := [][]placement.Program{append(smallPrograms(), chain), append(smallPrograms(), ring(8, 0.25, 2, 0.7)), {ring(16, 1, 1, 0)}}[i]
		problems = append(problems, &placement.Problem{Cluster: cluster, Programs: programs})
	}
	return []string{"7b", "9", "16d"}, problems, nil
}
