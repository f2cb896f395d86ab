package placement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// failer is a test of package testing or of rapid.
type failer interface {
	Helper()
	Fatal(args ...any)
}

// problemOn takes the keys of a platform file.
func problemOn(t failer, platform string, programs ...Program) *Problem {
	t.Helper()
	read, err := sched.ReadPlatform("platform", strings.NewReader(`{"pathtune": 1, `+platform+`}`))
	if err != nil {
		t.Fatal(err)
	}
	cluster, err := NewCluster(read)
	if err != nil {
		t.Fatal(err)
	}
	return &Problem{Cluster: cluster, Programs: programs}
}

func loads(loads ...float64) Program { return Program{Priority: 1, Loads: loads} }

func (p Program) sending(from, to int, bytes float64, messages int64) Program {
	p.Traffic = append(slices.Clone(p.Traffic), trace.Traffic{From: from, To: to, Bytes: bytes, Messages: messages})
	return p
}

// summaryOf has each program's time, limit and limiting rank.
func summaryOf(outcome Outcome) string {
	var programs []string
	for _, p := range outcome.Programs {
		programs = append(programs, fmt.Sprintf("%.6g %s %d", p.Time, p.Limit, p.Rank))
	}
	return strings.Join(programs, ", ")
}

func TestTheFourLimitsByHand(t *testing.T) {
	const twoNodes = `"nodes": [{}, {}]`
	// From a to c, the way through b has less latency, and the narrow line.
	const triangle = `"hubs": [{"name": "a", "capacity": 50}, {"name": "b"}, {"name": "c"}], "nodes": [{"hub": "a"}, {"hub": "c"}],
		"lines": [{"from": "a", "to": "b", "capacity": 20, "load": 0.5}, {"from": "b", "to": "c"}, {"from": "a", "to": "c", "latency": 1}]`
	oneWay := loads(1, 1).sending(0, 1, 30, 1)
	bothWays := loads(1, 1).sending(0, 1, 60, 1).sending(1, 0, 40, 1)
	waiting := loads(1, 2).sending(0, 1, 40, 10)
	waiting.Dependency = 0.5

	check := func(name, platform string, placement Placement, want string, programs ...Program) {
		if got := summaryOf(problemOn(t, platform, programs...).Evaluate(placement)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	check("a light rank leaves its share to a heavy one", twoNodes, Placement{0, 0}, "1.5 cpu 0", loads(1, 0.5))
	check("a rank uses one CPU at most", `"nodes": [{"processors": 4, "speed": 4, "load": 0.5}]`,
		Placement{0, 0}, "1.5 balance 1", loads(1, 3))
	check("ranks share evenly, and not programs", twoNodes, Placement{0, 0, 0}, "3 cpu 0, 6 cpu 0", loads(1, 1), loads(2))
	check("what one cannot use goes to the other", twoNodes, Placement{0, 1, 0}, "4 balance 1, 4 cpu 0", loads(1, 4), loads(3))
	check("a node's line", `"nodes": [{}, {"bandwidth": 10}]`, Placement{0, 1}, "3 node 1", oneWay)
	check("nothing within a node", `"nodes": [{"processors": 2, "bandwidth": 10}]`, Placement{0, 0}, "1 balance 0", oneWay)
	check("a line on the shortest route", triangle, Placement{0, 1}, "10 network 0", bothWays)
	check("a hub on the given route", triangle+`, "routes": [["c", "a"]]`, Placement{0, 1}, "2 network 0", bothWays)
	// 2 + (10 * 0.3 + 40 / 20) / 2
	check("waiting for messages", `"latency": 0.1, "nodes": [{"latency": 0.2, "bandwidth": 20}, {}]`,
		Placement{0, 1}, "4.5 balance 1", waiting)
	// 2 + 10 * 0.4 / 2
	check("task switches", twoNodes+`, "switch_delay": 0.4`, Placement{0, 0}, "4 balance 1", waiting)
}
