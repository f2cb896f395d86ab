package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

func (b *tab) sliderNames() []string {
	return evaluate[[]string](b, `JSON.parse(document.querySelector(".sliders script").textContent).sliders.map((s) => s.name)`)
}

func (b *tab) predicted() float64 {
	return evaluate[float64](b, `Number(document.querySelector("output").dataset.time)`)
}

// slide sets the sliders to so many percent, and returns what whatif predicts for that.
func (b *tab) slide(input []string, percents ...int) float64 {
	b.Helper()
	args := append([]string{"whatif", "--format", "json"}, input...)
	for i, name := range b.sliderNames() {
		percent := percents[min(i, len(percents)-1)]
		const script = `const s = document.querySelectorAll(".sliders input")[%d]; s.value = %d; s.dispatchEvent(new Event("input"))`
		b.run(script, i, percent)
		args = append(args, "--improve", fmt.Sprintf("%s=%d%%", name, percent))
	}
	var truth struct{ Predicted float64 }
	decode(b.T, output(b.T, args...), &truth)
	return truth.Predicted
}

func isSameTime(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b) }

func TestSlidersAgreeWithWhatIf(t *testing.T) {
	b := openTab(t)
	inputs := [][]string{
		{testenv.Data("climate")}, {testenv.Data("tachyon"), "--by", "segment"},
		{testenv.Data("climate"), "--from", "0.2", "--to", "0.5"},
		{testenv.Data("threads")}, {testenv.Data("detour.json")}, {testenv.Data("farm-v1.json")},
		{testenv.Data("nextflow")}, {testenv.Data("nextflow"), "--processors", "3"}, {testenv.Data("resources-v2.json")},
		{save(t, "chaotic.json", lumpyPipeline(chaoticSeeds[0]))},
	}
	// These have quotas, unexplained waits, several pools, and a real farm.
	for _, path := range []string{
		"reruns/farm", "traces/workflows/nextflow/deepvariant", "traces/workflows/wfformat/v1.5-blast-chameleon-large-003.json",
		"traces/workflows/nextflow/rnaseq-default-columns", // which has memory, and a better order than its replay
	} {
		t.Run(path, func(t *testing.T) { inputs = append(inputs, []string{testenv.Shared(t, path)}) })
	}
	for _, input := range inputs {
		b.open(append([]string{"report", "--time-limit", "1s"}, input...)...)
		testenv.Check(t, 4, func(t *rapid.T) {
			// Small numbers are what rapid likes to draw, and a permutation spreads them over the whole range.
			percents := rapid.Permutation([]int{37, 100, 3, 62, 0, 85, 18, 50, 9, 71, 26, 94}).Draw(t, "percents")
			want := b.slide(input, percents...)
			got, kind := b.predicted(), b.text(".kind")
			if !isSameTime(got, want) || kind != "exact" {
				t.Errorf("%v: the page has %v (%s), and whatif %v", input, got, kind, want)
			}
		})
	}
}

func TestSlidersAgreeWithWhatIfOnEachPattern(t *testing.T) {
	b := openTab(t)
	for pattern, program := range map[string]string{
		"loops": "loop_pairs", "GCC's tasks": "quicksort", "LLVM's tasks": "wavefront", "a pool": "pool_index",
		"a pipeline": "stages_ring", "a lock": "ledger", "a server": "lookup", "a working master": "foreman",
		"a shared counter": "counter_fetch", "a one-sided lock": "lock_table", "a master that alternates": "alternator",
		"LLVM's recursion": "quicksort_llvm",
	} {
		input := filepath.Join(testenv.Data("dealt"), program+".json.gz")
		b.open("report", input, "--top", "1")
		want := b.slide([]string{input}, 71, 9, 37)
		got, kind := b.predicted(), b.text(".kind")
		if !isSameTime(got, want) || kind != "exact" {
			t.Errorf("%s: the page has %v (%s), and whatif %v", pattern, got, kind, want)
		}
	}
}

func TestALargeRunGetsALabelledBound(t *testing.T) {
	b, input := openTab(t), []string{filepath.Join(t.TempDir(), "large")}
	output(t, "generate", "mpi", "--tasks", "48000", "--ranks", "8", "--types", "12", "-o", input[0])
	b.open("report", input[0])
	if want := b.slide(input, 40, 0); !isSameTime(b.predicted(), want) || b.text(".kind") != "exact" {
		t.Errorf("one slider gives %v (%s), and whatif %v", b.predicted(), b.text(".kind"), want)
	}
	want := b.slide(input, 70, 20, 50, 10)
	isLabelled := b.text(".kind") == "lower bound" && strings.HasPrefix(b.text("output"), "at least ")
	if got := b.predicted(); got > want*(1+1e-9) || got < 0.98*want || !isLabelled {
		t.Errorf("several give %q (%s), and whatif %v", b.text("output"), b.text(".kind"), want)
	}
	if !strings.Contains(b.text(".timeline"), "Single tasks are left out") {
		t.Errorf("the timeline says %q", b.text(".timeline"))
	}
}

func TestTheReportWorksByKeyboardAndMouse(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("detour.json"), "--max-improvement", "50%")
	expect := func(what, got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	view := func() string { return evaluate[string](b, `document.querySelector(".panels").dataset.view`) }
	// By hand: a and c are halved, and one percent off a's 10 gains 0.1 of 30.
	expect("the verdict", b.text(".verdict"), "Speed up a and c to cut the run from 30 to 24, a gain of 20%.")
	b.focus("input[type=range]")
	b.press(arrowRight)
	expect("one step", b.text("output"), "29.9")
	b.click("[name=plan]")
	expect("the plan", b.text(".result"), "24\na gain of 20%")
	b.focus(".panels")
	b.press(arrowDown)
	expect("the first row", b.text("#tip"), "b\n10, from 10\nOn the critical path\nNow: p0 at 15")
	b.press("+")
	expect("zoom", view(), "0.25 0.75")
	chart := b.show(".u-over")
	b.drag(chart.at(0.01, 0.5), chart.at(0.9, 0.5))
	expect("a drag", view(), "0 0.")
	expect("hovering", b.text("#tip"), "io\n18, from 0\nTask u")
	paper := func() string { return evaluate[string](b, `getComputedStyle(document.body).backgroundColor`) }
	light := paper()
	b.click("#theme")
	if paper() == light {
		t.Error("the theme stays")
	}
}

// A panel is empty if its canvas has no pixel of the first colour, which every one of these must use.
const emptyPanels = `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done([
  ...document.querySelectorAll("canvas")].filter((c) => {
  const copy = new OffscreenCanvas(c.width, c.height).getContext("2d");
  copy.drawImage(c, 0, 0);
  const pixels = new Uint32Array(copy.getImageData(0, 0, c.width, c.height).data.buffer);
  return !pixels.includes(0xffb27200);
}).length))))`

func TestEveryPageDrawsAndFitsAPhone(t *testing.T) {
	b := openTab(t)
	for _, page := range []struct {
		args           []string
		canvases, bars int
	}{
		{[]string{"report", testenv.Data("climate")}, 5, 3},
		{[]string{"report", testenv.Data("pipeline-placed.json"), "--reschedule", "best"}, 3, 4},
		{[]string{"schedule", testenv.Data("pipeline.dot"), "--processors", "1,2,4"}, 2, 0},
		{[]string{"schedule", testenv.Data("sweep.json")}, 1, 0},
		{[]string{"schedule", testenv.Data("climate"), "--platform", testenv.Data("cluster-v1.json")}, 0, 1},
		{[]string{"bench", "merge", testenv.Data("results-v1.jsonl")}, 0, 4},
		{[]string{"bench", "advice", "--graphs", "3"}, 0, 1},
	} {
		b.open(page.args...)
		for _, width := range []int{1200, 360} {
			b.resize(width, 800)
			if empty := evaluate[int](b, emptyPanels); empty > 0 {
				t.Errorf("%v: %d panels are empty", page.args, empty)
			}
			got := evaluate[[]int](b, `[document.querySelectorAll("canvas").length, document.querySelectorAll(".bars").length,
				document.documentElement.scrollWidth]`)
			if got[0] < page.canvases || got[1] < page.bars || got[2] > width {
				t.Errorf("%v: %d canvases, %d bar charts, and a width of %d in %d", page.args, got[0], got[1], got[2], width)
			}
		}
	}
}

// graphNamed writes a graph in which a type, a task and a processor have the name, and which gains from that type.
func graphNamed(t *testing.T, name string) string {
	quoted, _ := json.Marshal(name)
	const graph = `{"pathtune": 1, "tasks": [{"id": N, "duration": 10, "processor": N}, {"id": "b", "duration": 4, "processor": "p1"},
		{"id": "c", "duration": 2, "processor": "p1"}], "edges": [{"from": N, "to": "c"}]}`
	return save(t, "graph.json", strings.ReplaceAll(graph, "N", string(quoted)))
}

func TestANameInAPageIsText(t *testing.T) {
	const name = `</script><img src=x onerror=alert(1)>`
	b := openTab(t)
	for _, command := range []string{"schedule", "report"} {
		b.open(command, graphNamed(t, name))
		b.focus(".panels")
		b.press(arrowDown)
		places := []string{".timeline .keys", "#tip"}
		if command == "report" {
			places = append(places, ".verdict", "table", ".sliders", ".bars", ".plot")
		}
		for _, place := range places {
			if !strings.Contains(b.text(place), name) {
				t.Errorf("%s: %s shows %q", command, place, b.text(place))
			}
		}
		if images := evaluate[int](b, `document.images.length`); images > 0 {
			t.Errorf("%s: the name made %d images", command, images)
		}
	}
}

func TestAReportSaysWhatItsFiguresRestOn(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "cut")
	if err := os.CopyFS(folder, os.DirFS(testenv.Data("climate"))); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(filepath.Join(folder, "traces", "3.evt"), 3000); err != nil {
		t.Fatal(err)
	}
	long := "ns::" + strings.Repeat("a", 50) + "%s" + strings.Repeat("z", 50)
	twins := save(t, "twins.csv", fmt.Sprintf("id,duration,parents\n"+long+",5,\n"+long+",4,"+long+"\n", "ONE", "TWO", "ONE"))
	b := openTab(t)
	for _, c := range []struct {
		args        []string
		place, want string
	}{
		{[]string{folder}, ".alert", "cut/traces/3.evt"},
		{[]string{testenv.Data("climate"), "--from", "0.2s"}, "h1", "--from 0.2s"},
		{[]string{testenv.Data("climate"), "--from", "0.2s"}, ".timeline .keys", "Outside the phase"},
		{[]string{testenv.Data("climate"), "--max-improvement", "0.1%"}, ".verdict", "gains almost nothing"},
		{[]string{testenv.Data("detour.json"), "--processors", "6"}, ".stacked", "unused"},
		{[]string{twins}, ".verdict", "aTWOz"},
	} {
		b.open(append([]string{"report"}, c.args...)...)
		if !strings.Contains(b.text(c.place), c.want) || strings.Contains(b.text("body"), filepath.Dir(c.args[0])) {
			t.Errorf("%v: %s has %q, or the page has the input's folder", c.args, c.place, b.text(c.place))
		}
	}
	b.open("report", testenv.Data("nextflow"), "--reschedule", "best")
	b.click("[name=plan]")
	if !strings.Contains(b.text(".verdict"), b.text("output")+", "+b.text(".change")) {
		t.Errorf("the sliders have %q, and the verdict %q", b.text(".result"), b.text(".verdict"))
	}
}

func TestARunOfOnlyDelaysHasATimeline(t *testing.T) {
	path := save(t, "delay.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 0, "processor": "p"},
		{"id": "b", "duration": 0, "processor": "q"}], "edges": [{"from": "a", "to": "b", "delay": 5}]}`)
	b := openTab(t)
	b.open("report", path)
	if !strings.Contains(b.text(".timeline"), "Now: 5") || evaluate[int](b, `document.querySelectorAll("canvas").length`) != 1 {
		t.Errorf("the timeline says %q", b.text(".timeline"))
	}
}
