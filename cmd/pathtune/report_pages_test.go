package main

import (
	"html"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestSlidersReachAPlanOfManyTasks(t *testing.T) {
	b := openTab(t)
	input := []string{testenv.Data("climate"), "--by", "task", "--top", "all"}
	var plan struct{ Predicted float64 }
	decode(t, output(t, append([]string{"advise", "--format", "json"}, input...)...), &plan)
	b.open(append([]string{"report"}, input...)...)
	b.click("[name=plan]")
	if got := b.predicted(); !isSameTime(got, plan.Predicted) || b.text(".kind") != "exact" {
		t.Errorf("the page has %v (%s), and advise %v", got, b.text(".kind"), plan.Predicted)
	}
	b.click("[name=clear]")
	b.expect("cleared", "output", "^1.094 s$")
}

func TestNamesInATableStayWhole(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("climate"))
	for _, width := range []int{768, 740, 360} {
		b.resize(width, 900)
		broken := evaluate[[]string](b, `[...document.querySelector("table").querySelectorAll("td:not(.number) span")].filter((name) => {
			const letters = new Range();
			letters.selectNodeContents(name);
			return letters.getClientRects().length > 1;
		}).map((name) => name.textContent)`)
		if table := b.boxes("table")[0]; len(broken) > 0 || table.Left+table.Width > float64(width) {
			t.Errorf("at %d px, %q are broken, and the table is at %v", width, broken, table)
		}
	}
}

func TestTheThemeButtonNamesWhereItLeads(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("detour.json"))
	for _, next := range []string{"Dark theme", "Light theme", "Dark theme"} {
		b.expect("the button", "#theme", "^"+next+"$")
		b.click("#theme")
	}
}

func TestAPageWithoutScriptsSaysSoFirst(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("climate"))
	page, err := os.ReadFile(b.page)
	if err != nil {
		t.Fatal(err)
	}
	// A frame in a sandbox runs no scripts.
	frame := `<iframe width=1000 sandbox="allow-same-origin" srcdoc="` + html.EscapeString(string(page)) + `"></iframe>`
	b.load("file://" + save(t, "frame.html", frame))
	const inFrame = `document.querySelector("iframe").contentDocument`
	if text := evaluate[string](b, inFrame+`.querySelector("main").innerText.trim()`); !strings.HasPrefix(text, "This page's sliders") {
		t.Errorf("the page begins with %.80q", text)
	}
	count := func(selector string) int {
		return evaluate[int](b, `[...`+inFrame+`.querySelectorAll(%q)].filter((e) => e.checkVisibility()).length`, selector)
	}
	dead, frames := count(".canvas, button, .sliders"), count(".frame")
	if dead > 0 || frames < 5 {
		t.Errorf("the page shows %d things that need scripts, and %d frames of the flame graph", dead, frames)
	}
}

func TestTheFlameGraphHasTheSharesOfPathAndWhatIf(t *testing.T) {
	input := testenv.Data("climate")
	var path struct {
		Makespan float64
		Profile  []struct {
			Type     string
			Critical float64 `json:"critical_time"`
			Total    float64 `json:"total_time"`
		}
	}
	decode(t, output(t, "path", input, "--format", "json"), &path)
	wanted := map[string][3]float64{}
	var whole [3]float64
	for _, function := range path.Profile {
		var alone struct{ Gain float64 }
		if slices.Contains([]string{"ocean_solve", "sea_ice", "radiation", "advection", "regrid"}, function.Type) {
			decode(t, output(t, "whatif", input, "--improve", function.Type+"=30%", "--format", "json"), &alone)
			wanted[function.Type] = [3]float64{function.Critical, function.Total, alone.Gain}
		}
		whole = [3]float64{path.Makespan, whole[1] + function.Total, whole[2] + alone.Gain}
	}
	if len(wanted) != 5 {
		t.Fatalf("path lists %v", path.Profile)
	}

	b := openTab(t)
	b.open("report", input)
	const frameOf = `[...document.querySelectorAll(".frame > a")].find((frame) => frame.querySelector("b").textContent === %q)`
	widthOf := func(name string) float64 {
		return evaluate[float64](b, frameOf+`.getBoundingClientRect().width`, name) / b.boxes(".frames")[0].Width
	}
	for measure := range whole {
		b.click(".measures label:nth-child(" + strconv.Itoa(measure+1) + ")")
		for name, values := range wanted {
			got, want := widthOf(name), values[measure]/whole[measure]
			if math.Abs(got-want) > 0.004 {
				t.Errorf("by measure %d, %s has %.3f of the width, want %.3f", measure, name, got, want)
			}
		}
	}

	b.click(".frame > a.c4")
	b.expect("the chosen frame", ".code.chosen", `^regrid climate\.c:3\s+Its own time is 0\.18\d* s.* a gain of 5%`)
	if got := widthOf("regrid"); got < 0.999 {
		t.Errorf("the chosen frame has %.3f of the width", got)
	}
	b.expect("the link of the plan", evaluate[string](b, `document.querySelector("td a").hash`), "^ocean_solve")
}

func TestVerifyDrawsBothRuns(t *testing.T) {
	args := []string{"verify", testenv.Data("climate"), testenv.Data("climate-tuned")}
	var result struct {
		MeasuredBefore float64 `json:"measured_before"`
		MeasuredAfter  float64 `json:"measured_after"`
		PredictedGain  float64 `json:"predicted_gain"`
	}
	decode(t, output(t, append(args, "--format", "json")...), &result)

	b := openTab(t)
	b.open(args...)
	b.expect("the verdict", ".verdict", `^The run went from 1\.094 s to .*, a gain of .* the model predicts a gain of`)
	b.expect("the panels", ".timeline h3", `^Before: 1\.094 s\nAfter: 0\.\d+ s$`)
	bars := b.boxes(".bars .track i")
	for i, want := range []float64{1, 1 - result.PredictedGain, result.MeasuredAfter / result.MeasuredBefore} {
		if got := bars[i].Width / bars[0].Width; math.Abs(got-want) > 0.002 || want == 0 {
			t.Errorf("bar %d has %.3f of the first, want %.3f", i, got, want)
		}
	}
}

func TestTheSchedulePageShowsAnyCount(t *testing.T) {
	// Three tasks of 6 follow one of 2, so no more than three processors are of use.
	input := save(t, "fork.csv", "id,duration,parents\nfirst,2,\na,6,first\nb,6,first\nc,6,first\n")
	b := openTab(t)
	b.open("schedule", input, "--processors", "1,2,4,256")
	b.expect("the verdict", "main", `^\s*4 tasks take 8 s on 4 processors, using 3 of them`)
	b.expect("the headings", "h2", `^Makespan by number of processors\nGantt chart`)
	b.expect("the table", "table", `Used\s.*Gain against 1 processor\s+Gain against the row above(?s).*\n4\s+3\s+8 s\s+8 s\s+60%\s+42\.9%`)
	b.expect("the chart at first", ".timeline h3", `^On 4 processors: 8 s$`)
	b.focus("select")
	b.press(arrowUp)
	b.expect("another count", ".timeline h3", `^On 2 processors: 14 s$`)
	b.point(b.show(".option:not([hidden]) .u-over").at(0.5, 0.2))
	b.expect("its chart", "#tip", `On 2 processors: p0 at`)

	// On a logarithmic axis from 1 to 256, 4 lies a quarter of the way along.
	b.point(b.show(".plot .u-over").at(0.25, 0.5))
	b.expect("the axis", "#tip", `^Processors: 4\n`)
}

type pagePlot struct {
	YAxis   struct{ Name string }
	X       []float64
	Lines   []struct{ Y []float64 }
	Ceiling *float64
}

func (b *tab) plots() []pagePlot {
	return evaluate[[]pagePlot](b, `[...document.querySelectorAll(".plot script")].map((data) => JSON.parse(data.textContent))`)
}

// Two tasks of ALIGN run from 0 to 100 s, with 2 cores and 8 GB each. MERGE follows with 1 core and 2 GB for 50 s.
const smallPipeline = "task_id\tname\tstatus\tcpus\tmemory\tsubmit\tstart\tcomplete\trealtime\t%cpu\tpeak_rss\n" +
	"1\tNF:ALIGN (s1)\tCOMPLETED\t2\t8 GB\t1000000\t1000000\t1100000\t100000\t150%\t3 GB\n" +
	"2\tNF:ALIGN (s2)\tCOMPLETED\t2\t8 GB\t1000000\t1000000\t1100000\t100000\t100%\t1 GB\n" +
	"3\tNF:MERGE\tCOMPLETED\t1\t2 GB\t1100000\t1100000\t1150000\t50000\t100%\t1 GB\n"

func TestAWorkflowPageHasItsResourcesOverTime(t *testing.T) {
	b := openTab(t)
	input := save(t, "trace.txt", smallPipeline)
	dag := save(t, "dag.dot", `digraph "dag" { v0 [label="NF:ALIGN"]; v1 [label="NF:MERGE"]; v0 -> v1; }`)
	b.open("report", input, "--dag", dag)
	wanted := map[string][][]float64{
		"Cores":    {{4, 1, 1}, {2.5, 1, 1}},
		"Memory":   {{16384, 2048, 2048}, {4096, 1024, 1024}},
		"Run time": {{250, 250, 150, 150, 150, 150}},
	}
	isClose := func(a, b float64) bool { return math.Abs(a-b) < 1e-4*b }
	for _, plot := range b.plots()[:len(wanted)] {
		for i, want := range wanted[plot.YAxis.Name] {
			if got := plot.Lines[i].Y; !slices.EqualFunc(got, want, isClose) {
				t.Errorf("%s has %v at %v, want %v", plot.YAxis.Name, got, plot.X, want)
			}
		}
		delete(wanted, plot.YAxis.Name)
	}
	if len(wanted) > 0 {
		t.Errorf("there are no plots of %v", wanted)
	}
	b.expect("enough cores", "main", `More than its 4 cores would not help\.`)

	b.open("report", input, "--dag", dag, "--processors", "2")
	b.expect("too few", "main", `More cores would help\. On 4 cores the run takes 150 s, a gain of 40% against its 2 cores`)
	// The second ALIGN waits for the first.
	b.expect("the waits", "table", `\nALIGN\s+cores\s+1\s+100 s\s+100%`)
	if ceiling := b.plots()[0].Ceiling; ceiling == nil || *ceiling != 2 {
		t.Errorf("the limit on cores is drawn at %v", ceiling)
	}
}

func TestAWorkflowPageNamesAWaitForMemory(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("requests.json"))
	b.expect("the waits", "table", `Waits for.*\nalign\s+memory\s+3\s+600 s`)
}

func TestTheCommandsOfAPageRun(t *testing.T) {
	b := openTab(t)
	for input, name := range map[string]string{"climate": "regrid", "requests.json": "align"} {
		b.open("report", testenv.Data(input))
		commands := b.text(".commands code")
		for command := range strings.Lines(commands) {
			args := strings.Fields(strings.NewReplacer("TUNED-RUN", "RUN", "NAME", name).Replace(command))[1:]
			for i, arg := range args {
				if arg == "RUN" {
					args[i] = testenv.Data(input)
				} else if i > 0 && args[i-1] == "-o" {
					args[i] = filepath.Join(t.TempDir(), arg)
				}
			}
			output(t, args...)
		}
		expectWords(t, commands, "pathtune whatif", "pathtune verify")
	}
}

func TestAWorkflowPageReadsWithoutTheManual(t *testing.T) {
	jargon := regexp.MustCompile(`.{0,40}(--[a-z]|\) \(\d|pathtune |DEMO:|NFCORE_\w+:).{0,40}`)
	b := openTab(t)
	for _, args := range [][]string{
		{testenv.Data("nextflow")}, {testenv.Data("nextflow"), "--reschedule", "best"}, {testenv.Data("snakemake/memory")},
		{testenv.Shared(t, "traces/workflows/nextflow/hlatyping")}, {testenv.Shared(t, "traces/workflows/dax/Montage_25.xml")},
	} {
		b.open(append([]string{"report", "--time-limit", "1s"}, args...)...)
		text, _, _ := strings.Cut(b.text("main"), "On the command line")
		if found := jargon.FindAllString(text, -1); found != nil {
			t.Errorf("%v: the page has %q", args, found)
		}
	}
}
