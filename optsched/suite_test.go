package optsched_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/optsched"
)

// totals are sums over the graphs below one folder.
type totals struct {
	graphs     float64
	tasks      float64
	edges      float64
	edgeLength float64
	senderTime float64 // of each edge's first task
	delay      float64
}

func totalsByFolder(t *testing.T) map[string]totals {
	byFolder := map[string]totals{}
	for _, graph := range optsched.Suite(1) {
		run, err := graph.Read()
		if err != nil {
			t.Fatal(err)
		}
		workload, _ := run.Workload()
		for _, folder := range strings.Split(graph.Name, "/")[:4] {
			sum := byFolder[folder]
			sum.graphs++
			sum.tasks += float64(len(workload.Jobs))
			for _, edge := range workload.Dependencies {
				sum.edges++
				sum.edgeLength += float64(edge.To - edge.From)
				sum.senderTime += workload.Jobs[edge.From].Time()
				sum.delay += edge.Delay
			}
			byFolder[folder] = sum
		}
	}
	return byFolder
}

func TestSuiteHasItsStructure(t *testing.T) {
	byFolder := totalsByFolder(t)
	if want := 3 + 4 + 4 + 5; len(byFolder) != want {
		t.Errorf("got %d classes, want %d", len(byFolder), want)
	}

	small := byFolder["tasks_07-12"]
	if small.graphs != 2400 || math.Abs(small.tasks/small.graphs-9.5) > 0.2 {
		t.Errorf("got %+v, want 2,400 small graphs of 9.5 tasks on average", small)
	}
	coarse := byFolder["weights_high-low"]
	if coarse.graphs != 1440 || math.Abs(coarse.senderTime/coarse.delay-15.5/5.5) > 0.1 {
		t.Errorf("got %+v, want 1,440 graphs with tasks of 15.5 and edges of 5.5 on average", coarse)
	}

	for prefix, value := range map[string]func(totals) float64{
		"meshing_":     func(sum totals) float64 { return sum.edges },
		"edge-length_": func(sum totals) float64 { return sum.edgeLength / sum.edges },
	} {
		low := value(byFolder[prefix+"low"])
		medium := value(byFolder[prefix+"medium"])
		high := value(byFolder[prefix+"high"])
		if low >= medium || medium >= high {
			t.Errorf("%s: got %v, %v and %v, want them to rise", prefix, low, medium, high)
		}
	}
}
