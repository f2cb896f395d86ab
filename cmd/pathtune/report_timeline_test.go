package main

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// view returns the stretch that the first timeline shows, as shares of its length.
func (b *tab) view() (from, width float64) {
	b.Helper()
	var to float64
	if _, err := fmt.Sscan(evaluate[string](b, `document.querySelector(".panels").dataset.view ?? "0 1"`), &from, &to); err != nil {
		b.Fatal(err)
	}
	return from, to - from
}

func (b *tab) expect(what, selector, pattern string) {
	b.Helper()
	if got := b.text(selector); !regexp.MustCompile(pattern).MatchString(got) {
		b.Errorf("%s: %s has %q, and should match %q", what, selector, got, pattern)
	}
}

func (b *tab) pageWidth() int { return evaluate[int](b, `document.documentElement.scrollWidth`) }

func (b box) contains(p point) bool {
	const slack = 3
	return p.X > b.Left-slack && p.X < b.Left+b.Width+slack && p.Y > b.Top-slack && p.Y < b.Top+b.Height+slack
}

// arrowHead returns where the cursor's arrow ends, in the window.
func (b *tab) arrowHead() point {
	b.Helper()
	return evaluate[point](b, `(() => {
		const { x, y } = document.querySelector(".cursor").getBoundingClientRect();
		const [, toX, toY] = document.querySelector(".cursor .arrow").getAttribute("d").match(/L([^,]+),([^M]+)/);
		return { x: x + Number(toX), y: y + Number(toY) };
	})()`)
}

// On the first day of climate.c, the atmosphere takes 2 × (13 + 6) ms. Rank 0 takes 2 × (14 + 8) ms, and then 9 ms for regrid.
func TestAWaitNamesItsCauseAndLeadsToIt(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("climate"))
	chart := b.show(".u-over")
	const rows = 8
	const seconds = 1.094
	b.point(chart.at(0.048/seconds, 4.4/rows))
	b.expect("pointing", "#tip", `^Waits 0\.01[3-7]\d* s in MPI_Bcast for regrid on rank0\n(?s).*Now: rank4 at`)
	regrid := box{chart.Left + chart.Width*0.045/seconds, chart.Top, chart.Width * 0.009 / seconds, chart.Height / rows}
	if head := b.arrowHead(); !regrid.contains(head) {
		t.Errorf("the arrow ends at %v, and regrid is at %v", head, regrid)
	}

	b.drag(chart.at(0.103/seconds, 4.4/rows), chart.at(0.103/seconds, 4.4/rows))
	b.press("c")
	b.expect("the cause on the second day", "#tip", `^regrid\n(?s).*On the critical path\nNow: rank0 at 0\.10`)
	for range 30 {
		b.press("c")
	}
	b.expect("the end of the chain", "#tip", `The chain begins on this row(?s).*at (0\.0|\d.* [mµ]s)`)
	b.expect("the table", ".together:has(h2) table tr", `ocean_solve\s+rank0\s+rank\d, .* and 4 more\s+MPI_Bcast from main\s.*\s48\.5%`)
}

// In the fixture, rank 1 loads its data for 14 ms and rank 0 for 4 ms, and then both wait for an all-reduce.
func TestTheChainOfCausesCrossesToTheStraggler(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("pytorch"))
	b.click("[name=cause]")
	for range 80 {
		b.press("c")
	}
	b.expect("the end of the chain", "#tip", `The chain begins(?s).*Now: rank1 at`)
}

func TestAnIdleProcessorNamesTheTaskThatItWaitsFor(t *testing.T) {
	path := save(t, "late.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 6, "processor": "p"},
		{"id": "b", "duration": 2, "processor": "q"}], "edges": [{"from": "a", "to": "b", "delay": 2}]}`)
	b := openTab(t)
	b.open("report", path)
	b.point(b.show(".u-over").at(0.3, 0.7))
	b.expect("the report", "#tip", `^Idle for 8 while b waits for a on p\nFrom 0\nIt goes on 2 after p is done`)
	b.expect("the table", "table", `\na\s+b\s+1\s+6\s+75%\s+The delay after a\s+b\s+1\s+2\s+25%`)

	b.open("schedule", save(t, "join.csv", "id,duration,parents\na,6,\nb,2,a\nc,2,a\n"), "--processors", "2")
	chart := b.show(".u-over")
	var tips string
	for _, row := range []float64{0.2, 0.7} {
		b.point(chart.at(0.3, row))
		tips += b.text("#tip")
	}
	if !regexp.MustCompile(`Idle for 6 s while [bc] waits for a on p`).MatchString(tips) {
		t.Errorf("the Gantt chart says %q", tips)
	}
}

func TestASliceNamesItsLeadingCause(t *testing.T) {
	input := filepath.Join(t.TempDir(), "large")
	output(t, "generate", "mpi", "--tasks", "24000", "--ranks", "8", "--types", "4", "-o", input)
	b := openTab(t)
	b.open("report", input)
	b.expect("the note", ".timeline", "Single tasks are left out")
	b.click("[name=cause]")
	b.expect("the last wait", "#tip", `Waiting: \d+%, (led by \d+% )?in MPI_\w+ for \w+ on rank\d`)

	origin := regexp.MustCompile(`on (rank\d)`).FindStringSubmatch(b.text("#tip"))
	b.press("c")
	b.expect("its cause", "#tip", "Now: "+origin[1]+" at")
}

func TestTheKeysMoveACursorInANamedPanel(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("detour.json"), "--max-improvement", "50%")
	b.click("[name=in]")
	b.press("0")
	if _, width := b.view(); width != 1 {
		t.Errorf("after the button, a key leaves %v of the run in view", width)
	}

	// Now p0 runs a, b and c for 10 each, and with the plan a and c take 5.
	for _, step := range []struct {
		keys        []string
		tip         string
		panel       int
		start, took float64
	}{
		{nil, `^b\n(?s).*Now: p0 at 15$`, 0, 10, 10},
		{[]string{arrowRight}, `^c\n(?s).*Now: p0 at 25$`, 0, 20, 10},
		{[]string{arrowLeft, arrowLeft}, `^a\n(?s).*Now: p0 at 5$`, 0, 0, 10},
		{[]string{arrowDown, arrowDown, arrowDown, arrowLeft}, `^a\n(?s).*With the plan: p0 at 2.5$`, 1, 0, 5},
	} {
		b.press(step.keys...)
		b.expect(fmt.Sprint(step.keys), "#tip", step.tip)
		chart, cursor := b.boxes(".u-over")[step.panel], b.boxes(".cursor .place")
		isOnSpan := len(cursor) == 1 && chart.contains(cursor[0].at(0.5, 0.5)) &&
			math.Abs(cursor[0].Left-chart.at(step.start/30, 0).X) < 5 && math.Abs(cursor[0].Width-chart.Width*step.took/30) < 10
		if !isOnSpan {
			t.Errorf("%v: the cursor is at %v in the chart at %v", step.keys, cursor, chart)
		}
	}
}

func TestTheWheelGoesBackToThePage(t *testing.T) {
	b := openTab(t)
	b.open("report", testenv.Data("climate"))
	scrollsBy := func(at point, pixels float64) float64 {
		before := evaluate[float64](b, "scrollY")
		b.turnWheel(at, pixels)
		return evaluate[float64](b, `new Promise((done) => setTimeout(() => done(scrollY), 250))`) - before
	}

	for _, direction := range []float64{1, -1} {
		middle := b.show(".u-over").at(0.5, 0.5)
		b.drag(middle, middle)
		moved := scrollsBy(middle, -50)
		if _, width := b.view(); width >= 1 || moved != 0 {
			t.Errorf("after a click, the wheel leaves %v in view, and scrolls the page by %v", width, moved)
		}
		scrollsBy(middle, 50)
		moved = scrollsBy(middle, 50*direction)
		if _, width := b.view(); width != 1 || moved*direction <= 0 {
			t.Errorf("zoomed out, the wheel leaves %v in view, and scrolls the page by %v", width, moved)
		}
	}
}

func TestAPinchZooms(t *testing.T) {
	b := openTab(t)
	b.resize(390, 800)
	b.open("report", testenv.Data("climate"))
	chart := b.show(".u-over")
	// What lay between 40% and 60% comes to lie between 10% and 90%, so the view has a quarter of the run, about its middle.
	b.touch(stroke{chart.at(0.4, 0.5), chart.at(0.1, 0.5)}, stroke{chart.at(0.6, 0.5), chart.at(0.9, 0.5)})
	b.settle()
	if from, width := b.view(); math.Abs(width-0.25) > 0.02 || math.Abs(from-0.375) > 0.02 {
		t.Errorf("the view has %v from %v", width, from)
	}
}

func TestNothingOverlapsOnAPhone(t *testing.T) {
	b := openTab(t)
	b.resize(800, 390)
	b.open("report", testenv.Data("climate"))
	place := b.show(".u-over").at(0.95, 0.5)
	b.touch(stroke{place, place})
	b.expect("a tap", "#tip", "Now: rank")

	for _, size := range [][2]int{{390, 800}, {800, 390}} {
		b.resize(size[0], size[1])
		b.settle()
		if width := b.pageWidth(); width > size[0] || b.text("#tip") != "" {
			t.Errorf("turned to %v, the page is %d wide, and has the tip %q", size, width, b.text("#tip"))
		}
		b.run(`document.querySelector(".sliders label:nth-child(2)").scrollIntoView() || true`)
		result := b.boxes(".result")[0]
		if first := b.boxes(".sliders label")[0]; result.Top+result.Height > first.Top+1 {
			t.Errorf("in %v, the result at %v covers the slider at %v", size, result, first)
		}
	}

	b.resize(390, 800)
	b.focus(".sliders label:last-child input")
	b.press(arrowRight)
	if echo := strings.TrimSpace(b.text(".echo")); echo != b.text("output") {
		t.Errorf("the slider has %q beside it, and the result is %q", echo, b.text("output"))
	}
}
