package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestAShortcutIsNotCritical(t *testing.T) {
	path := save(t, "t.csv", "id,duration,depends_on\nA,1,\nB,2,A\nC,3,A B\n")
	a := ask(t, "path", path)
	expect(t, "path", a.Tasks, "[A B C]")
	expect(t, "makespan", a.Makespan, 6.0)
}

func TestAStartAtThePredecessorsEndFits(t *testing.T) {
	for _, rows := range []string{"A,0.2,0.1,\nB,0.4,0.3,A\n", "A,0.2,1700000000.1,\nB,0.4,1700000000.3,A\n", "B,0.6,5,A\nA,0,5,\n"} {
		a := ask(t, "inspect", save(t, "t.csv", "id,duration,start,depends_on\n"+rows))
		expect(t, rows, []any{a.Workflow.Order, a.Processors, len(a.Warnings)}, "[recorded 1 0]")
		expect(t, rows, a.Makespan, 0.6)
	}
}

func TestANeighbourInTimeIsNoDependency(t *testing.T) {
	for _, text := range []string{
		"id,duration,start,depends_on\nA,5,0,\nU,9.99,0,\nC,10,10,A\n",
		"id,duration,start,depends_on,processor\nA,5,0,,w1\nU,9.99,0,,w2\nC,10,10,A,w1\n",
	} {
		path := save(t, "t.csv", text)
		expect(t, "edges", ask(t, "inspect", path).Edges, 1)
		expect(t, "path", ask(t, "path", path).Tasks, "[A C]")
		expect(t, "U faster", predicted(t, path, "U=50%"), 20.0)
		expect(t, "A faster", predicted(t, path, "A=50%"), 17.5) // C's 5 s in the queue stay
	}
}

func TestOneWorkerAndTwoChains(t *testing.T) {
	path := save(t, "t.csv", "id,type,duration,start,processor,depends_on\n"+
		"a1,a,10,0,w,\nb1,b,8,10,w,\na2,a,10,18,w,a1\nb2,b,8,28,w,b1\n")
	a := ask(t, "advise", path, "--top", "1")
	expect(t, "plan", []any{a.Makespan, a.Predicted, a.Model, a.Optimal}, "[36 30 redispatched true]")
	expect(t, "obstacle", []any{a.Workflow.LimitedBy, a.count("limited_by_capacity")}, "[[capacity] 1]")
	if text := output(t, "advise", path); !strings.HasPrefix(text, "The run is limited by capacity") || !strings.Contains(text, "20 s") {
		t.Errorf("the advice is:\n%s", text)
	}
	expect(t, "on two", ask(t, "advise", path, "--processors", "2").Makespan, 20.0)
}

// With the order fixed, D would still follow B on w2, and the run would gain nothing.
func TestAFasterRunHasAnotherOrder(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start,processor,depends_on\nA,10,0,w1,\nB,8,0,w2,\nD,6,8,w2,\n")
	expect(t, "whatif", predicted(t, path, "A=80%"), 8.0)
	limits := save(t, "l.csv", "type,max_improvement\nA,100%\nB,0\nD,0\n")
	a := ask(t, "advise", path, "--limits", limits)
	expect(t, "plan", []any{a.Predicted, a.Optimal, len(a.Recommendations)}, "[8 true 1]")
	expect(t, "share", a.Recommendations[0].Improvement, 0.8)
	expect(t, "for a goal", ask(t, "advise", path, "--limits", limits, "--goal", "25%").Predicted, 10.5)
}

func TestWorkersThatKeptTheirOwnTasks(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start,processor,depends_on\nA,10,0,w1,\nB,10,10,w1,\nC,1,0,w2,\n")
	expect(t, "A faster", predicted(t, path, "A=50%"), 15.0)
}

// Four tasks of one type ran in turn beside idle cores, as under maxForks 1.
func TestALimitOnOneTypeIsFound(t *testing.T) {
	path := save(t, "t.csv", "id,type,duration,start,depends_on\nw1,wide,1,0,\nw2,wide,1,0,\nw3,wide,1,0,\n"+
		"f1,fork,10,1,w1\nf2,fork,10,11,w1\nf3,fork,10,21,w1\nf4,fork,10,31,w1\n")
	expect(t, "fork faster", predicted(t, path, "fork=50%"), 21.0)
	expect(t, "obstacle", ask(t, "advise", path).Workflow.LimitedBy, "[quota]")
}

func TestTimesThatContradictTheEdgesAreNotUsed(t *testing.T) {
	a := ask(t, "inspect", save(t, "t.csv", "id,duration,start,depends_on\nA,10,0,\nB,5,9.5,A\n"))
	expect(t, "run", []any{a.Workflow.Order, a.Makespan, a.count("times_ignored")}, "[simulated 15 1]")
}

func TestTablesWithOddCells(t *testing.T) {
	const roundedStarts = "id,duration,start,processor,depends_on\n" +
		"A,10.5,2024-01-01 10:00:00,w,\nB,10.5,2024-01-01 10:00:10,w,A\nC,10,2024-01-01 10:00:21,w,\n"
	for text, want := range map[string]string{
		"id,duration,status,depends_on\nA,10,completed,\nB,,cached,A\nC,10,completed,B\n": "[2 20 0]",
		"#,id,duration,depends_on\n# a \"note\n1,A,1,\n":                                  "[1 1 0]",
		"id\tduration\tdepends_on\n#1\t1\t\nsay \"hi\"\t2\t#1\n":                          "[2 3 0]",
		roundedStarts: "[3 31 1]",
	} {
		a := ask(t, "inspect", save(t, "t.csv", text))
		expect(t, text, []any{a.Tasks, a.Makespan, a.Processors}, want)
	}
}

// D waits beside idle workers, which no schedule may pass off as a gain.
func TestReschedulingKeepsQueueing(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start,depends_on\nA,4,0,\nB,4,0,\nC,5,6,A\nD,10,20,\nE,3,8,B\n")
	unlimited := ask(t, "path", path, "--processors", "100").Makespan
	if got := ask(t, "schedule", path, "--processors", "100").Makespan; math.Abs(got-unlimited) > 1e-9 {
		t.Errorf("a schedule takes %v, and the engine %v", got, unlimited)
	}
	path = save(t, "t.csv", "id,duration,start,processor,depends_on\nt0,10,0,w0,\nt2,10,10,w1,t0\nt3,4,20,w1,\n")
	if a := ask(t, "advise", path, "--reschedule", "heft", "--processors", "2"); a.Predicted >= a.Makespan {
		t.Errorf("got %+v", a)
	}
}

func TestTypesSpeltInTwoWays(t *testing.T) {
	expect(t, "warnings", ask(t, "inspect", save(t, "t.csv", "id,type,duration\nA,align,1\nB,Align,1\n")).count("similar_types"), 1)
}

func TestATablesRetries(t *testing.T) {
	path := save(t, "t.csv", "id,duration,status,depends_on\nold,99,cached,\nA,4,failed,old\nA,10,ok,old\nB,1,,A\nC,,aborted,B\n")
	a := ask(t, "whatif", path, "--improve", "A=50%")
	expect(t, "run", []any{a.Makespan, a.Predicted}, "[15 10]")
	expect(t, "warnings", a.counts("retried_tasks", "failed_tasks", "cached_tasks", "aborted_tasks"), "[1 0 1 1]")
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,duration,start,depends_on\nA,1.5,0,\nB,1200,1.5,A\nC,90,1201.5,\"A,B\"\n"
	want := output(t, "advise", save(t, "t.csv", clean), "--format", "json")
	for _, text := range []string{
		gzipped(clean), clean + "Total,1291.5,,\n",
		"\ufeffMy run;;;\r\n\r\n ID ; Duration ;START;Depends on\r\nA;1,5;0;\r\n;;;\r\nB;1200;1,5;A\r\nC;90;1.201,5;A, B\r\n",
		"id\tduration (ms)\tstart (s)\tdependsOn\nA\t1500\t0\t-\nB\t1,200,000\t1.5\tA\nC\t90000\t1201.5\t['A', 'B']\n",
		"id,duration,start,depends_on\nA,1.5s,2024-01-31T23:59:59Z,\n" +
			"B,20m,2024-02-01T01:00:00.5+01:00,A\nC,00:01:30,2024-02-01T00:20:00.5Z,A|B\n",
		"id;duration;start;depends_on\nA;1,5;31/01/2024 23:59:59;\nB;1200;01/02/2024 00:00:00,5;A\nC;1m 30s;01/02/2024 00:20:00,5;A B\n",
		"id,duration,start,depends_on\nA,1.5,1/31/2024 11:59:59 PM,\nB,1200,2/1/2024 12:00:00.5 AM,A\nC,90,2/1/2024 12:20:00.5 AM,A;B\n",
	} {
		if got := output(t, "advise", save(t, "t.csv", text), "--format", "json"); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestWorkflowRefusals(t *testing.T) {
	const twoDays = "id,duration,start\nA,1,01/02/2024 10:00:00\nB,1,02/02/2024 10:00:00"
	const misspelled = "id,duration,depends_on\nalign,1,\nB,1,algn\n"
	const nextflow = "task_id\tname\tstatus\tsubmit\tduration\trealtime\n"
	for text, want := range map[string]string{
		"id,duration,depends_on\nA,1,B\nB,1,A\n":                "cycle: A -> B -> A",
		"id,duration,start\nA,60,45365.4166\nB,60,45365.4173\n": "a spreadsheet's days",
		"id;duration\nA;1.500\nB;900\n":                         `"1.500" could be`,
		"id,duration,start\nA,20,23:59:50\nB,1,00:00:10\n":      "add the dates",
		"id,duration\nT\xe9,1\nT\xe8,1\n":                       "UTF-8",
		"id,comment\nA,1\n":                                     "the columns id and duration",
		"id,duration\n":                                         "a header and no rows",
		nextflow:                                                "a header and no rows",
		"id,duration\nA,\"1,234\"\n":                            `:2: the duration "1,234" could be 1.234 or 1234`,
		"id;duration\nA;1.234\nB;2,5\n":                         `"1.234" could be`,
		"id,duration\nA,1:30\n":                                 "hours and minutes, or minutes and seconds",
		"id,duration (fortnights)\nA,1\n":                       `"fortnights"`,
		"id,duration\nA,1\nA,2\n":                               `:3: the id "A" is on line 2 too`,
		misspelled: `:3: task "B" depends on "algn", which does not exist; ` +
			`the nearest are "align"`,
		twoDays:                                  "the day could come first or the month",
		"id,duration,start\nA,1,1700000000000\n": "give the unit",
		nextflow + "1\tA\tCOMPLETED\t1.66957E+12\t5\t5\n":                                   "a spreadsheet has rounded",
		nextflow + "1\tA\tCACHED\t1000\t5\t5\n":                                             "every task is cached",
		"flowchart TB\nv0 --> v1\n":                                                         "has no times",
		`<adag><job id="a" name="x"/></adag>`:                                               "no job has a runtime",
		`{"schemaVersion": "1.5", "workflow": {"specification": {"tasks": [{"id": "a"}]}}}`: "only specifies",
		gzipped("id,duration\n" + strings.Repeat("A,1\n", 9))[:30]:                          "unexpected EOF",
	} {
		if got := refusal(t, "advise", save(t, "input", text)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

const (
	rawHeader = "task_id;name;status;submit;start;complete;realtime\n"
	twoSteps  = "digraph d {\np0 [label=\"A\"];\np1 [shape=circle,label=\"\",xlabel=\"map\"];\n" +
		"p2 [label=\"NEVER\"];\np3 [label=\"B\"];\np0 -> p1;\np1 -> p2;\np2 -> p3;\n}"
)

func TestOnlyRealtimeCanBeTuned(t *testing.T) {
	path := save(t, "trace.txt", rawHeader+"1;A;COMPLETED;0;2000;22000;10000\n2;B;COMPLETED;22000;25000;35000;5000\n",
		"dag.dot", twoSteps)
	a := ask(t, "advise", path, "--max-improvement", "100%")
	expect(t, "run", []any{a.Makespan, a.Predicted, a.Workflow.Edges, a.Workflow.LimitedBy}, "[35 20 inferred [overhead]]")
}

func TestAResumedRun(t *testing.T) {
	a := ask(t, "inspect", save(t, "trace.txt", rawHeader+"1;A (x);CACHED;0;0;50000;50000\n2;A (y);COMPLETED;900000;900000;910000;10000\n"+
		"3;B (x);COMPLETED;900000;900000;904000;4000\n4;B (y);COMPLETED;910000;910000;913000;3000\n", "dag.dot", twoSteps))
	expect(t, "run", []any{a.Tasks, a.Edges, a.Makespan, *a.Measured, a.count("cached_tasks")}, "[3 1 13 13 1]")
}

func TestNextflowRetriesAndTags(t *testing.T) {
	path := save(t, "trace.txt", rawHeader+"1;A (x;\"1\");FAILED;0;0;4000;4000\n2;A (y);COMPLETED;0;0;13900;13900\n"+
		"3;A (x;\"1\");COMPLETED;4000;4000;14000;10000\n"+
		"4;B (x;\"1\");COMPLETED;14000;14000;20000;6000\n"+
		"5;B (y);FAILED;14000;14000;15000;1000\n6;B (z);ABORTED;15000;-;-;-\n", "dag.dot", twoSteps)
	a := ask(t, "inspect", path)
	expect(t, "run", []any{a.Tasks, a.Edges, a.Makespan}, "[5 3 20]")
	expect(t, "warnings", a.counts("retried_tasks", "failed_tasks", "aborted_tasks"), "[1 1 1]")
	expect(t, "A faster", predicted(t, path, "A=50%"), 15.0) // 4 s lost, 5 s and 6 s
}

func TestAScriptColumnOverSeveralLines(t *testing.T) {
	const text = "name\tstatus\tscript\trealtime\nA\tCOMPLETED\t\n  echo \"a\"\tb\n# note\n\t2s\nA\tCOMPLETED\tls\t3s\n"
	a := ask(t, "inspect", save(t, "trace.txt", text))
	expect(t, "run", []any{a.Tasks, a.Makespan}, "[2 3]")
}

func TestEverySpellingOfTheDAG(t *testing.T) {
	text := rawHeader + "1;W:S:A;COMPLETED;0;0;2000;2000\n2;W:T:A;COMPLETED;0;0;2000;2000\n3;W:B;COMPLETED;2000;2000;3000;1000\n"
	modern := "flowchart TB\nsubgraph W\nsubgraph S\nv0([A])\nend\nsubgraph \"W:T [T]\"\nv1([\"A\"])\nend\n" +
		"v3([B])\nv2(( ))\nend\nv4[\"A\"]\nv1 --> v2\nv2 --> v3\nv0 --> v4\n"
	for _, dag := range []string{
		"digraph d {\np0 [label=\"W:S:A\"];\np1 [label=\"W:T:A\"];\np2 [label=\"W:B\"];\np1 -> p2 [label=\"out\"];\n}",
		"flowchart TD\np0[W:S:A]\np1[W:T:A]\np2([B])\np3[W:B]\np1 -->|out| p2\np2 --> p3\n",
		modern, gzipped(modern),
		"<html><pre class=\"mermaid\">\n%%{ init: {} }%%\n" + strings.ReplaceAll(modern, ">", "&gt;") + "</pre></html>",
		"<script>cytoscape({ nodes: [\n{ data: { id: 'p0', label: 'W:S:A'}, classes: 'PROCESS' },\n" +
			"{ data: { id: 'p1', label: 'W:T:A'}, classes: 'PROCESS' },\n" +
			"{ data: { id: 'p2', label: 'W:B'}, classes: 'PROCESS' },\n" +
			"], edges: [\n{ data: { source: 'p1', target: 'p2'} },\n]})</script>",
	} {
		path := save(t, "trace.txt", text)
		a := ask(t, "path", path, "--dag", save(t, "any-name", dag))
		expect(t, dag, []any{a.Tasks, len(a.Warnings), a.count("cores_unknown")}, "[[W:T:A W:B] 2 3]")
	}
	expect(t, "without one", ask(t, "inspect", save(t, "trace.txt", text)).count("unreliable"), 1)
}

// Each of n tasks waits for all of n others that had ended, which would be n*n/2 edges.
func TestInferredEdgesGrowLinearly(t *testing.T) {
	const n = 400
	text, files := rawHeader, ""
	for i := range n {
		start := 1000 * i
		text += fmt.Sprintf("%d;A (a%d);COMPLETED;%d;%d;%d;1000\n", i, i, start, start, start+1000)
		text += fmt.Sprintf("%d;B (b%d);COMPLETED;%d;%d;%d;1000\n", n+i, i, start+1000, start+1000, start+2000)
		files += fmt.Sprintf(`<job id="a%d" name="A" runtime="1"><uses file="f" link="output"/></job>`, i)
		files += fmt.Sprintf(`<job id="b%d" name="B" runtime="2"><uses file="f" link="input"/></job>`, i)
	}
	a := ask(t, "inspect", save(t, "trace.txt", text, "dag.dot", twoSteps))
	expect(t, "Nextflow", []any{a.Tasks, a.Edges, a.Workflow.Joins, a.Makespan}, []any{2 * n, 3*n - 1, n, n + 1})
	a = ask(t, "inspect", save(t, "w.xml", "<adag>"+files+"</adag>"))
	expect(t, "files", []any{a.Tasks, a.Edges, a.Workflow.Joins, a.Makespan}, []any{2 * n, 2 * n, 1, 3})
}

func wfInstance(specified, executed string) string {
	return `{"schemaVersion": "1.6", "workflow": {"specification": {"tasks": [` + specified + `], "files": [{"id": "f", "sizeInBytes": 7}]},
		"execution": {"makespanInSeconds": 100, "machines": [{"nodeName": "m", "cpu": {"coreCount": 2}}], "tasks": [` + executed + `]}}}`
}

func TestWfFormatStarts(t *testing.T) {
	const specified = `{"id": "a", "name": "s_ID1"}, {"id": "b", "name": "s_ID2"}, {"id": "c", "name": "s_ID3"}`
	const executed = `{"id": "a", "runtimeInSeconds": 10, "executedAt": "2026-01-01T00:00:%s+00:00"},
		{"id": "b", "runtimeInSeconds": 10, "executedAt": "2026-01-01T00:00:%s+00:00"},
		{"id": "c", "runtimeInSeconds": 10, "executedAt": "2026-01-01T00:00:%s+00:00"}`
	a := ask(t, "advise", save(t, "w.json", wfInstance(specified, fmt.Sprintf(executed, "00.000001", "00.000005", "00.000009"))))
	expect(t, "a converter's clock", []any{a.Workflow.Edges, a.Workflow.Order, a.Makespan, a.Predicted, a.GainOfMeasured},
		"[unknown simulated 20 14 0.06]")
	expect(t, "its doubts", []any{a.count("times_ignored"), a.Workflow.LimitedBy}, "[3 [unexplained capacity]]")
	a = ask(t, "inspect", save(t, "w.json", wfInstance(specified, fmt.Sprintf(executed, "00", "01", "12"))))
	expect(t, "true starts", []any{a.Workflow.Order, a.Makespan}, "[recorded 22]")
}

func TestOldWfFormatLinksByPathAndName(t *testing.T) {
	path := save(t, "w.json", `{"schemaVersion": "1.4", "wms": {"name": "Nextflow"}, "workflow": {"tasks": [
		{"name": "A", "id": 1, "runtimeInSeconds": 9, "files": [{"link": "output", "path": "/1/", "name": "f", "sizeInBytes": 5}]},
		{"name": "A", "id": 2, "runtimeInSeconds": 1, "cores": 1.5,
			"files": [{"link": "output", "path": "/2/", "name": "f", "sizeInBytes": 7}]},
		{"name": "B", "id": 3, "runtimeInSeconds": 2, "files": [{"link": "input", "path": "/2/", "name": "f", "sizeInBytes": 7}]}]}}`)
	expect(t, "makespan", ask(t, "inspect", path).Makespan, 9.0)
	exported := output(t, "export", path, "--to", "json")
	for _, want := range []string{`{"from":"A_2","to":"B","bytes":7}`, `"cores":2,"outputs":["/2/f"]`, `"files":{"/1/f":5,"/2/f":7}`} {
		if !strings.Contains(exported, want) {
			t.Errorf("%s lacks %s", exported, want)
		}
	}
}

func TestDAX(t *testing.T) {
	const jobs = `<job id="a" name="x" runtime="-3"><uses file="f" link="output" size="-1"/></job>
		<job id="b" name="y z" runtime="4"><uses file="f" link="input"/><uses file="g" link="output"/></job>
		<job id="c" name="x"><profile key="runtime">5</profile><uses name="g" link="input"/></job>`
	a := ask(t, "inspect", save(t, "w.xml", "<adag>"+jobs+"</adag>"))
	expect(t, "by files", []any{a.Edges, a.Makespan, a.Workflow.Edges, a.count("negative_times")}, "[2 9 inferred 1]")
	path := save(t, "w.xml", "<adag>"+jobs+`<child ref="a"><parent ref="c"/></child></adag>`)
	a = ask(t, "inspect", path)
	expect(t, "declared", []any{a.Edges, a.Makespan, a.Workflow.Edges}, "[1 5 recorded]")
	expect(t, "on one core", ask(t, "path", path, "--processors", "1").Makespan, 9.0)
}

func TestGoBuild(t *testing.T) {
	action := func(id int, mode, pkg, deps string, start, done, cmd int) string {
		return fmt.Sprintf(`{"ID": %d, "Mode": %q, "Package": %q, "Deps": [%s],
			"TimeStart": "2025-01-01T00:00:%02dZ", "TimeDone": "2025-01-01T00:00:%02dZ", "CmdReal": %d}`,
			id, mode, pkg, deps, start, done, cmd*1e9)
	}
	build := func(actions ...string) string { return save(t, "a.json", "["+strings.Join(actions, ",")+"]") }
	compiled := action(1, "build", "m", "2", 1, 12, 10)
	cached := action(2, "build", "fmt", "", 0, 1, 0)
	path := build(action(0, "link", "m", "1", 12, 16, 4), compiled, cached)
	a := ask(t, "whatif", path, "--improve", "m=50%", "--improve", "link m=25%")
	expect(t, "build", []any{a.Makespan, a.Predicted, a.count("cached_tasks")}, "[16 10 1]")
	broken := strings.Replace(compiled, "{", `{"ActionID": "x", `, 1)
	a = ask(t, "inspect", build(action(0, "link", "m", "1", 12, 12, 0), broken, action(2, "build", "fmt", "", 0, 1, 1)))
	expect(t, "failed", []any{a.count("failed_tasks"), a.count("aborted_tasks"), a.count("cached_tasks")}, "[1 1 0]")
	expectWords(t, refusal(t, "advise", build(cached)), "1 cached")
}

func TestSnakemake(t *testing.T) {
	const epoch = 1735732800 // 12:00 UTC on 1 January 2025
	record := func(output, rule, inputs string, hash int, start, end float64) []string {
		name := base64.URLEncoding.EncodeToString([]byte(output))
		const form = `{"rule": %q, "input": [%s], "job_hash": %d, "starttime": %f, "endtime": %f}`
		return []string{".snakemake/metadata/@" + name[:2] + "/" + name[2:], fmt.Sprintf(form, rule, inputs, hash, epoch+start, epoch+end)}
	}
	files := slices.Concat([]string{"Snakefile", ""}, record("ref", "fetch", "", 1, -30, -20),
		record("a.1", "split", `"ref"`, 1, 1, 5), record("dir", "split", `"ref"`, 1, 1, 5),
		record("b", "merge", `"dir/x"`, 2, 5, 11))
	a := ask(t, "inspect", filepath.Dir(save(t, files...)))
	expect(t, "without a log", []any{a.Tasks, a.Edges, a.Makespan, a.Processors}, "[3 2 41 1]")
	log := "Provided cores: 4\n\n[Wed Jan  1 14:00:05 2025]\nrule merge:\n    output: b\n    jobid: 1\n    threads: 3\n\n" +
		"[Wed Jan  1 14:00:11 2025]\nFinished job 1.\n"
	folder := filepath.Dir(save(t, append(files, ".snakemake/log/2025-01-01T140000.500000.snakemake.log", log)...))
	for _, path := range []string{folder, folder + "/.snakemake", folder + "/.snakemake/metadata"} {
		a = ask(t, "inspect", path)
		expect(t, path, []any{a.Tasks, a.Edges, a.Makespan, a.Processors, a.count("cached_tasks")}, "[2 1 10 4 1]")
	}
	expect(t, "threads", strings.Count(output(t, "export", folder, "--to", "json"), `"cores":3`), 1)

	// split fails once from 0.5 s on, and has a message. A last job has no output.
	log = "Provided cores: 4\njob count min threads max threads\nsplit  1  4  4\n\n" +
		"[Wed Jan  1 12:00:00 2025]\nJob 2: hello\n\n" +
		"[Wed Jan  1 12:00:01 2025]\nError in rule split:\n    jobid: 2\n    output: a.1, dir\n\n" +
		"[Wed Jan  1 12:00:01 2025]\nJob 2: hello\n\n[Wed Jan  1 12:00:05 2025]\nFinished job 2.\n" +
		"[Wed Jan  1 12:00:05 2025]\nrule merge:\n    output: b\n    jobid: 1\n\n" +
		"[Wed Jan  1 12:00:11 2025]\nFinished job 1.\n[Wed Jan  1 12:00:11 2025]\nlocalrule all:\n    input: b\n    jobid: 0\n\n" +
		"[Wed Jan  1 12:10:11 2025]\nFinished jobid: 0 (Rule: all)\n"
	folder = filepath.Dir(save(t, append(files, ".snakemake/log/2025-01-01T120000.500000.snakemake.log", log)...))
	a = ask(t, "path", folder)
	expect(t, "logged only", []any{a.Tasks, a.Makespan, a.count("retried_tasks"), a.count("threads_unknown")},
		"[[split (failed) split (a.1) merge (b) all] 611.5 1 0]")

	piped := slices.Concat([]string{"Snakefile", ""}, record("pipe", "write", "", 1, 0, 5), record("b", "read", `"pipe"`, 2, 0.1, 5))
	a = ask(t, "inspect", filepath.Dir(save(t, piped...)))
	expect(t, "a pipe", []any{a.Makespan, a.count("piped_tasks")}, "[5 1]")
}

func TestAWorkflowGraphOfVersion1StillOpens(t *testing.T) {
	want := ask(t, "advise", testenv.Data("nextflow"))
	got := ask(t, "advise", testenv.Data("workflow-v1.json"))
	expect(t, "advice", []any{got.Makespan, got.Predicted, got.Model, got.Recommendations},
		[]any{250, want.Predicted, "redispatched", want.Recommendations})
}
