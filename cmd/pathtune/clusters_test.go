package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
)

// One worker gets f from 0 to 6 and g from 6 to 10. It runs a and b from 6 to 10, and then c.
const sweep = `{"pathtune": 1, "files": {"f": 6, "g": 4}, "tasks": [{"id": "a", "type": "t", "duration": 1, "files": ["f"]},
	{"id": "b", "type": "t", "duration": 3, "files": ["f"]}, {"id": "c", "type": "t", "duration": 2, "files": ["g"]}]}`

func TestFilesAreSentAndAdvisedOn(t *testing.T) {
	path, placed := save(t, "sweep.json", sweep), filepath.Join(t.TempDir(), "placed.json")
	var got struct {
		Makespan  float64
		Transfers []struct {
			File          string
			Start, Finish float64
		}
	}
	const algorithm = "Computation+Readiness+Shared"
	decode(t, output(t, "schedule", path, "--processors", "1", "--algorithm", algorithm, "--format", "json", "-o", placed), &got)
	expect(t, "schedule", got, "{12 [{f 0 6} {g 6 10}]}")
	expect(t, "best", makespanOf(t, path, "--processors", "1"), 12.0)
	expect(t, "a faster link", makespanOf(t, path, "--processors", "1", "--bandwidth", "32bit"), 7.0)
	expect(t, "scheduled again", makespanOf(t, placed), 12.0)
	expect(t, "half the link", ask(t, "whatif", placed, "--network", "50%").Predicted, 9.0)
	expect(t, "half the code", predicted(t, placed, "t=50%"), 11.0)
	expectOpening(t, output(t, "advise", placed), "The master's link limits the run more than code")
	expectOpening(t, output(t, "advise", path, "--processors", "1", "--bandwidth", "10"), "Code limits the run")
	for _, args := range [][]string{{placed}, {path, "--processors", "1"}} {
		a := ask(t, append([]string{"advise", "--reschedule", "best", "--max-improvement", "50%"}, args...)...)
		expect(t, "in the loop", []float64{a.Makespan, a.Predicted}, "[12 11]")
	}
}

func TestEveryHeuristicIsValidOnEveryFamily(t *testing.T) {
	for _, family := range []string{"forks", "two-one", "partitioned", "random"} {
		path := save(t, "g.json", output(t, "generate", "files", "--family", family, "--tasks", "42", "--workers", "4"))
		shortest := math.Inf(1)
		for _, algorithm := range sched.Algorithms(sched.SharedFiles) {
			shortest = min(shortest, makespanOf(t, path, "--algorithm", algorithm))
		}
		expect(t, family, makespanOf(t, path), shortest)
	}
}

func TestAStageOfAWorkflow(t *testing.T) {
	path := save(t, "w.xml", `<adag><job id="s" name="split" runtime="500"><uses file="db" link="output" size="250000000"/></job>
		<job id="a" name="search" runtime="10"><uses file="db" link="input"/></job>
		<job id="b" name="search" runtime="10"><uses file="db" link="input"/></job></adag>`)
	a := ask(t, "schedule", path, "--processors", "2", "--algorithm", "min-min")
	expect(t, "chosen", []any{a.Makespan, a.count("stage_chosen"), a.count("assumed_bandwidth")}, "[14 2 1]")
	expect(t, "named", ask(t, "advise", path, "--stage", "search", "--processors", "2", "--bandwidth", "10MB").Makespan, 45.0)
	expectWords(t, refusal(t, "schedule", path, "--stage", "search", "--stage", "split", "--processors", "2"), `"a" depends on "s"`)
}

// All 40 searches read one database of 5.1 GB, which takes 41 s to send. Their work is 383 s.
func TestBLAST(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/wfformat/v1.3-blast-chameleon-small-001.json")
	for _, more := range []string{"--top=3", "--reschedule=best"} {
		advice := output(t, "advise", path, "--stage", "blastall", "--processors", "24", "--bandwidth", "1Gbit", more)
		expectOpening(t, advice, "The master's link limits")
	}
}

type rankAnswer struct {
	Gain         float64
	ReplayedGain float64 `json:"replayed_gain"`
	Programs     []struct {
		Time, Replayed float64
		Migrations     int
		Nodes          []string
	}
}

func placeRanks(t *testing.T, args ...string) (a rankAnswer) {
	t.Helper()
	decode(t, output(t, append([]string{"schedule", "--format", "json"}, args...)...), &a)
	return a
}

// Two ranks take turns, which the model does not know: it has them work at the same time.
const pingPong = `{"pathtune": 1, "pinned": true,
	"tasks": [{"id": "a", "duration": 4, "processor": 0}, {"id": "b", "duration": 6, "processor": 1}],
	"edges": [{"from": "a", "to": "b", "bytes": 20}]}`

func TestTheReplayByHand(t *testing.T) {
	path := save(t, "g.json", pingPong)
	for nodes, want := range map[string]string{
		`{"speed": 2}`: "5 5",
		// The model has 6 + 1 + 2 for rank 1, and the replay 4 more.
		`{"bandwidth": 10, "latency": 1}, {}`: "9 13",
	} {
		a := placeRanks(t, path, "--platform", savePlatform(t, nodes), "--algorithm", "double-opt")
		expect(t, nodes, fmt.Sprint(a.Programs[0].Time, a.Programs[0].Replayed), want)
	}
	// On one CPU, a serial program of 1 begins again and again, and so takes half of it throughout.
	serial := save(t, "s.json", `{"pathtune": 1, "pinned": true, "tasks": [{"id": "a", "duration": 1, "processor": 0}]}`)
	a := placeRanks(t, path, serial, "--platform", savePlatform(t, `{}`))
	expect(t, "sharing", []float64{a.Programs[0].Replayed, a.Programs[1].Replayed}, "[20 2]")
}

// The fixture's traffic takes the place of its edge: rank 1 waits for 3 latencies and 40 bytes.
func TestTrafficOfVersion1(t *testing.T) {
	platform := savePlatform(t, `{"bandwidth": 10, "latency": 1}, {}`)
	a := placeRanks(t, testenv.Data("traffic-v1.json"), "--platform", platform, "--exclusive")
	expect(t, "time", a.Programs[0].Time, 6+3+4.0)
}

func TestOnAnIdleNodeTheReplayIsTheRun(t *testing.T) {
	a := placeRanks(t, testenv.Data("climate"), "--platform", savePlatform(t, `{"processors": 8}`))
	if want := ask(t, "inspect", testenv.Data("climate")).Makespan; math.Abs(a.Programs[0].Replayed-want) > 1e-3*want || a.Gain != 0 {
		t.Errorf("got %+v, want %v", a, want)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRankfilesAndRescheduling(t *testing.T) {
	path, folder := save(t, "g.json", pingPong), t.TempDir()
	platform := savePlatform(t, `{"name": "slow", "processors": 4}, {"name": "fast", "processors": 4, "speed": 3}`)
	rankfile, hostfile := filepath.Join(folder, "ranks"), filepath.Join(folder, "hosts")
	placeRanks(t, path, path, "--platform", platform, "--rankfile", rankfile, "--hostfile", hostfile)
	expect(t, "rankfile", contentOf(t, rankfile+".2"), "rank 0=fast slot=2\nrank 1=fast slot=3\n")
	expect(t, "host list", contentOf(t, hostfile+".1"), "fast\nfast\n")
	expect(t, "from there", placeRanks(t, path, "--platform", platform, "--current", rankfile+".1").Gain, 0.0)
	// Moving rank 1 gives 6/4 of the speed for 80% of the time, and moving both 3 times for 60%. Over 50 s, both lose.
	current := save(t, "hosts", "\ufeffSlow\r\n\r\nslow # the second\r\n")
	for horizon, want := range map[string]string{"100": "[fast fast]", "50s": "[slow slow]"} {
		a := placeRanks(t, path, "--platform", platform, "--current", current, "--migration-cost", "20s", "--horizon", horizon)
		expect(t, horizon, a.Programs[0].Nodes, want)
	}
	misspelled := save(t, "hosts", "slow\nfsat\n")
	expectWords(t, refusal(t, "schedule", path, "--platform", platform, "--current", misspelled), `:2: the platform has no node "fsat"`)
}

func TestExclusiveAndExported(t *testing.T) {
	cluster := testenv.Data("cluster-v1.json")
	want := placeRanks(t, testenv.Data("climate"), "--platform", cluster, "--exclusive")
	nodes := strings.Join(want.Programs[0].Nodes, " ")
	expect(t, nodes, []int{strings.Count(nodes, "cedar"), strings.Count(nodes, "elm"), strings.Count(nodes, "birch")}, "[4 2 2]")
	refusal(t, "schedule", testenv.Data("traffic-v1.json"), "--platform", savePlatform(t, `{}, {}`), "--exclusive",
		"--current", save(t, "hosts", "n0\nn0\n"), "--migration-cost", "100", "--horizon", "30")
	exported := save(t, "g.json", output(t, "export", testenv.Data("climate"), "--to", "json"))
	expect(t, "exported", placeRanks(t, exported, "--platform", cluster, "--exclusive").Gain, want.Gain)
}

func TestMpirunAcceptsTheRankfile(t *testing.T) {
	mpirun, rankfile := testenv.Program(t, "mpirun.openmpi"), filepath.Join(t.TempDir(), "ranks")
	placeRanks(t, testenv.Data("tachyon"), "--platform", savePlatform(t, `{"name": "localhost"}`), "--rankfile", rankfile)
	args := []string{"--allow-run-as-root", "--oversubscribe", "-np", "4", "--rankfile", rankfile, "echo", "placed"}
	out, err := exec.CommandContext(t.Context(), mpirun, args...).CombinedOutput()
	if err != nil || strings.Count(string(out), "placed\n") != 4 {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheBenchmarksOfClusters(t *testing.T) {
	var files struct {
		Scores []struct {
			Heuristic   string
			Performance float64
		}
	}
	decode(t, output(t, "bench", "files", "--instances", "4", "--tasks", "60", "--format", "json"), &files)
	performance := map[string]float64{}
	for _, score := range files.Scores {
		performance[score.Heuristic] = score.Performance
	}
	sharingMatters := performance["computation+readiness"] != performance["computation+shared+readiness"]
	if len(performance) != 53 || files.Scores[0].Performance < 1 || sharingMatters {
		t.Errorf("got %+v", files)
	}
	expectWords(t, output(t, "bench", "placement", "--seeds", "1", "--evaluations", "40", "--format", "csv"), "pairs,best,Seeds,1,1,")
}
