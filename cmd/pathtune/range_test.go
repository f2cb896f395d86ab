package main

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

type rangeAnswer struct {
	Makespan, Predicted float64
	Range               *struct{ Shortest, Longest float64 }
}

func askRange(t tester, args ...string) (a rangeAnswer) {
	t.Helper()
	decode(t, output(t, append(args, "--format", "json")...), &a)
	return a
}

// The figures are worked out in package advisor's test of the same file.
func TestEveryOutputGivesTheRange(t *testing.T) {
	input := testenv.Data("unrecognised-v2.json")
	for command, want := range map[string]string{
		"whatif --improve heavy=50%":              "The run takes 8 now and 6.5 to 8 after: a gain of 0% to 18.8%.",
		"whatif --improve setup=50%":              "The run takes 8 now and 7.5 after: 0.5 less, a gain of 6.2%.",
		"whatif --improve heavy=50% --format csv": "model,least_gain,most_gain 8,8,0,fixed,0,0.1875",
		"advise --top 1":                          "heavy 30% 1.8 of 6 42.9% 75% 0% to 11.3%",
		"curve --type heavy":                      "Tuning heavy alone gains at most 0% to 37.5% of the run's 8.",
		"inspect":                                 "The model does not explain 75% of this run",
	} {
		got := strings.Join(strings.Fields(output(t, append(strings.Fields(command), input)...)), " ")
		if !strings.Contains(got, want) || strings.Contains(got, "gains nothing") {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestSlidersGiveTheRangeOfWhatIf(t *testing.T) {
	b := openTab(t)
	input := testenv.Data("unrecognised-v2.json")
	b.open("report", input, "--top", "1")
	b.slide([]string{input}, 50, 0)
	expect(t, "the page's range", b.text("output")+", "+b.text(".change"), "6.5 to 8, a gain of 0% to 18.8%")

	percents := []int{20, 90, 10, 40, 70}
	b.slide([]string{input}, percents...)
	args := []string{"whatif", input}
	for i, name := range b.sliderNames() {
		args = append(args, "--improve", name+"="+strconv.Itoa(percents[i])+"%")
	}
	want := askRange(t, args...).Range
	got := evaluate[[]float64](b, `["shortest", "longest"].map((end) => Number(document.querySelector("output").dataset[end]))`)
	if !isSameTime(got[0], want.Shortest) || !isSameTime(got[1], want.Longest) {
		t.Errorf("the page has %v, and whatif %v", got, *want)
	}
}

// Half of prepare is 0.05 s, which both workers wait for. Half of heavy is 0.06 s, which they share.
func (m mpi) futexes() {
	r := m.unharmed(samplers[0], m.buildWith("cc", "futexes.c", "-pthread"))
	serial := askRange(m.T, "whatif", r.folder, "--improve", "prepare=50%")
	if saved := serial.Makespan - serial.Predicted; saved < 0.04 {
		m.Errorf("half of what the workers wait for saves %v s", saved)
	}
	dealt := askRange(m.T, "whatif", r.folder, "--improve", "heavy=50%")
	if dealt.Range == nil || dealt.Makespan-dealt.Range.Shortest < 0.029 {
		m.Errorf("half of the heavy job gives %v for a run of %v s", dealt.Range, dealt.Makespan)
	}
}
