package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func makespanOf(t *testing.T, args ...string) float64 {
	t.Helper()
	return ask(t, append([]string{"schedule"}, args...)...).Makespan
}

// The fixture is a chain, so each task takes its fastest count: 10 + 40 + 12 + 3 + 3 + 5.
func TestTimeModelsOfVersion1(t *testing.T) {
	path := testenv.Data("moldable-v1.json")
	expect(t, "as it is", ask(t, "inspect", path).Makespan, 141.0)
	expect(t, "on 8", makespanOf(t, path, "--processors", "8"), 73.0)
	expect(t, "exported", makespanOf(t, save(t, "g.json", output(t, "export", path, "--to", "json")), "--processors", "8"), 73.0)
	expect(t, "one each", makespanOf(t, path, "--processors", "8", "--algorithm", "heft"), 181.0)
	placed := filepath.Join(t.TempDir(), "placed.json")
	output(t, "schedule", path, "--processors", "2", "-o", placed)
	expect(t, "scheduled twice", makespanOf(t, placed, "--processors", "8"), 73.0)

	expect(t, "plot is rigid", makespanOf(t, path, "--processors", "8", "--model", "none"), 80.0)
	expect(t, "plot keeps its alpha", makespanOf(t, path, "--processors", "8", "--alpha", "0"), 73-5+5.0/8)
	models := save(t, "m.csv", "My models\nType;Model;Alpha;Cores;Time\nalign;none;;;\nalign1;;0,5;;\np*;table;;1;4\np*;;;3;1\n")
	expect(t, "a side table", makespanOf(t, path, "--processors", "8", "--models", models), 10+45+12+1.5+2.5+5)
}

func TestModelRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"type,alpha\nalgn,0.1\n":                  `nothing named "algn"`,
		"type,alpha\nalign,30\n":                  "write 30% or 0.3",
		"type,model\nalign,amdahl\n":              "needs an alpha",
		"type,model\nalign,gustafson\n":           "is none of",
		"type,alpha\nalign,0.1\nalign,0.2\n":      ":3: the name comes twice",
		"type,cores,time\nalign,2,1\nalign,2,3\n": "two times for 2 cores",
		"type,alpha,parallelism\nalign,0.1,4\n":   "parameters of several",
		"type,cores,time\nalign,1.5,1\n":          "not a whole number",
		"type,model,variance\nalign,downey,0.5\n": "needs a parallelism",
		"type,speed\nalign,1\n":                   "no header line",
	} {
		expectWords(t, refusal(t, "schedule", testenv.Data("moldable-v1.json"), "--models", save(t, "m.csv", text)), want)
	}
}

func TestFit(t *testing.T) {
	args := []string{"fit"}
	for _, cores := range []float64{1, 2, 8} {
		time := func(size, alpha float64) float64 { return size * (alpha + (1-alpha)/cores) }
		text := "id,type,duration,cores\n" +
			fmt.Sprintf("a1,a,%vs,%v\n", time(100, 0.2), cores) +
			fmt.Sprintf("a2,a,%vs,%v\n", time(30, 0.2), cores) +
			fmt.Sprintf("b%v,b,%vs,%v\n", cores, time(64, 0.03125), cores) +
			"c,c,5,1\n"
		args = append(args, save(t, "t.csv", text))
	}
	table := output(t, append(args, "--format", "csv")...)
	expect(t, "table", table, "type,model,alpha,times,least_cores,most_cores,error\na,amdahl,0.2,6,1,8,0\nb,amdahl,0.03125,3,1,8,0\n")
	a := ask(t, args...)
	expect(t, "warnings", []any{a.count("not_fitted"), a.count("unpaired_tasks")}, "[1 1]")
	one := save(t, "t.csv", "id,type,duration,depends_on\na1,a,100,\nb1,b,64,a1\n")
	expect(t, "as models", makespanOf(t, one, "--processors", "4", "--models", save(t, "m.csv", table)), 40+17.5)
	four := save(t, "t.csv", "id,type,duration\na1,a,62.5\n")
	expectWords(t, output(t, "fit", one, four, "--cores", "1,4", "--format", "csv"), "a,amdahl,0.5,2,1,4,0")
}

type loopAnswer struct {
	Makespan, Predicted float64
	Reschedule          struct {
		Tuning   float64  `json:"tuning_alone"`
		Alone    float64  `json:"rescheduling_alone"`
		OnEngine *float64 `json:"on_engine"`
		Cores    []struct {
			Type        string
			Now, Median int
			ForEngine   int `json:"for_engine"`
		}
	}
}

// Two tasks of 100 share 8 cores. With 4 each they take 40, and with 30% off 28.
func TestTuningAndCores(t *testing.T) {
	var a loopAnswer
	path := save(t, "t.csv", "id,type,duration,depends_on\na1,a,100,\na2,a,100,\n")
	decode(t, output(t, "advise", path, "--processors", "8", "--alpha", "20%", "--format", "json"), &a)
	for i, got := range []float64{a.Makespan, a.Reschedule.Tuning, a.Reschedule.Alone, a.Predicted, *a.Reschedule.OnEngine} {
		expect(t, fmt.Sprint("time ", i), got, []float64{100, 70, 40, 28, 28}[i])
	}
	expect(t, "cores", a.Reschedule.Cores, "[{a 1 4 4}]")
}

// Montage's 12 projections take up to 546 s each on one core, and lead a run of 559.8 s on 48.
func TestARealRunIsMolded(t *testing.T) {
	var a loopAnswer
	path := testenv.Shared(t, "traces/workflows/wfformat/v1.5-montage-chameleon-dss-05d-001.json")
	placed := filepath.Join(t.TempDir(), "placed.json")
	decode(t, output(t, "advise", path, "--reschedule", "emts", "--model", "amdahl", "--format", "json", "-o", placed), &a)
	r := a.Reschedule
	expect(t, "cores", []any{r.Cores[0].Type, r.Cores[0].Median, r.Cores[0].ForEngine}, "[mProject 4 4]")
	areInOrder := a.Predicted < r.Alone && r.Alone < r.Tuning && r.Tuning < a.Makespan
	if !areInOrder || r.Alone >= 0.325*546+20 {
		t.Errorf("got %+v", a)
	}
	if got := ask(t, "advise", placed).Predicted; got > a.Predicted+1e-6 {
		t.Errorf("the stored schedule reaches %v, and the advice says %v", got, a.Predicted)
	}
}

func TestGeneratedShapes(t *testing.T) {
	for args, want := range map[string]string{
		"fft --points 2": "[5 6]", "fft --points 4": "[15 22]", "fft --points 8": "[39 62]", "fft": "[95 158]", "strassen": "[25 26]",
		"daggen --tasks 20 --width 0 --jump 0": "[20 19]",
	} {
		a := ask(t, "inspect", save(t, "g.json", output(t, append([]string{"generate"}, strings.Fields(args)...)...)))
		expect(t, args, []any{a.Tasks, a.Edges}, want)
	}
}

func TestClusters(t *testing.T) {
	path := save(t, "g.dot", `digraph { a [size="86000000000", alpha="0"]; b [size="86000000000", alpha="0"]; a -> b [size="1000000"] }`)
	expect(t, "chti", makespanOf(t, path, "--platform", "Chti", "--algorithm", "cpa"), 2.0)
	expect(t, "grelon", makespanOf(t, path, "--platform", "grelon"), 172/3.1/120)
	expect(t, "seconds", makespanOf(t, save(t, "t.csv", "id,duration\na,40\n"), "--platform", "chti", "--alpha", "0"), 2.0)
}

func TestSettingsOfEMTS(t *testing.T) {
	base := []string{testenv.Data("strassen.json"), "--platform", "grelon", "--model", "model2", "--algorithm"}
	of := func(args string) float64 {
		return makespanOf(t, append(base[:len(base):len(base)], strings.Fields(args)...)...)
	}
	expect(t, "emts5", of("emts --mu 5 --lambda 25 --generations 5"), of("emts5"))
	expect(t, "emts10", of("emts"), of("emts10"))
	for _, flag := range []string{"--mutation 0.1", "--shrink 0.5", "--sigma-shrink 1", "--sigma-grow 9", "--seed 2"} {
		if of("emts10 "+flag) == of("emts10") {
			t.Errorf("%s changes nothing", flag)
		}
	}
	if a := ask(t, append([]string{"schedule"}, append(base, "emts", "--time-limit", "50ms")...)...); a.count("search_stopped") != 1 {
		t.Errorf("it did not run to its limit: %+v", a)
	}
}

func TestBenchEMTS(t *testing.T) {
	var got struct {
		Graphs int
		Tables []struct {
			Name  string
			Cells []struct {
				Column string
				Mean   float64
			}
		}
	}
	charts := t.TempDir()
	decode(t, output(t, "bench", "emts", "--every", "187", "--charts", charts, "--format", "json"), &got)
	expect(t, "graphs", got.Graphs, 5)
	expectWords(t, fmt.Sprint(got.Tables[0].Cells), "Grelon, HCPA", "Grelon, CPA")
	for _, table := range got.Tables {
		// EMTS is never worse than its starts, which have only one of the two HCPAs.
		otherHCPA := ", CPA"
		if table.Name == "figure4-from-cpa" {
			otherHCPA = ", HCPA"
		}
		for _, cell := range table.Cells {
			isAStart := strings.HasPrefix(table.Name, "figure") && !strings.HasSuffix(cell.Column, otherHCPA)
			if cell.Mean < 1 && (isAStart || table.Name == "lower-bound") {
				t.Errorf("%s has a ratio of %v", table.Name, cell.Mean)
			}
		}
		chart := contentOf(t, filepath.Join(charts, table.Name+".svg"))
		expect(t, "the intervals in the chart of "+table.Name, strings.Count(chart, "<path"), len(table.Cells))
	}
}

func TestAnticipatedSharesTwoEqualTasks(t *testing.T) {
	tasks := save(t, "two-tasks.json", `{"pathtune":1,"tasks":[{"id":"a","duration":10},{"id":"b","duration":10}]}`)
	expect(t, "the makespan", makespanOf(t, tasks, "--processors", "2", "--algorithm", "anticipated"), 10.0)
}

func TestLoadIsCountedOnce(t *testing.T) {
	task := save(t, "g.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 100}]}`)
	// Under the second load, 80 are done by 80, and the other 20 take 200.
	for load, want := range map[string][2]float64{"0.5": {200, 140}, `[{"from": 80, "share": 0.9}]`: {280, 70}} {
		platform := savePlatform(t, `{"load": `+load+`}`)
		placed := filepath.Join(t.TempDir(), "placed.json")
		a := ask(t, "advise", task, "--platform", platform, "--reschedule", "anticipated")
		expect(t, load, fmt.Sprintf("%.6g %.6g", a.Makespan, a.Predicted), fmt.Sprint(want[0], want[1]))
		output(t, "schedule", task, "--platform", platform, "-o", placed)
		expect(t, "again", math.Round(makespanOf(t, placed, "--platform", platform)), want[0])
		expect(t, "warned", ask(t, "advise", placed).count("changing_load") > 0, load != "0.5")
	}
}

func TestBestIsNotBoundToLayersUnderLoad(t *testing.T) {
	pair := save(t, "g.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 10}, {"id": "b", "duration": 10}]}`)
	expect(t, "a tie", makespanOf(t, pair, "--platform", savePlatform(t, `{"load": 0.5}, {"load": 0.5}`)), 20.0)
	alone := save(t, "g.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 64, "alpha": 0}]}`)
	expect(t, "a lone task", makespanOf(t, alone, "--platform", savePlatform(t, `{"load": 0.1}, {"processors": 8, "speed": 4}`)), 2.0)
}

// z takes no time and comes first on its processor, though later in the file. Behind a, it would hold up b.
func TestAWrittenScheduleKeepsTasksOfNoLength(t *testing.T) {
	path := save(t, "g.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 5}, {"id": "z", "duration": 0},
		{"id": "b", "duration": 4}], "edges": [{"from": "z", "to": "b"}]}`)
	for _, algorithm := range []string{"best", "heft", "mcp", "etf"} {
		placed := filepath.Join(t.TempDir(), "placed.json")
		want := makespanOf(t, path, "--processors", "2", "--algorithm", algorithm, "-o", placed)
		expect(t, algorithm, ask(t, "inspect", placed).Makespan, want)
	}
}
