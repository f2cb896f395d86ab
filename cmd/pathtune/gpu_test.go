package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// testdata/README.md has the times of the run. Each of its two steps takes 40 ms, and waits for rank 1.
func TestWhatIfOnATrainingRun(t *testing.T) {
	traces := testenv.Data("pytorch")
	stored := filepath.Join(t.TempDir(), "stored.json")
	output(t, "export", traces, "-o", stored)

	for change, want := range map[string]float64{
		"--improve wgrad_engine=50%":                       0.080 - 2*0.006,
		"--improve ConvolutionBackward0=50% --by operator": 0.080 - 2*0.006,
		"--improve backward=50% --by annotation":           0.080 - 2*0.006,
		"--improve DataLoader=100%":                        0.080 - 2*0.014,
		"--copies 50%":                                     0.080 - 2*0.001,
		"--straggler 100%":                                 0.080 - 2*0.010,
		"--network 100%":                                   0.080 - 2*0.003,
	} {
		for _, input := range []string{traces, stored} {
			got := askRange(t, append([]string{"whatif", input}, strings.Fields(change)...)...)
			if !isSameTime(got.Predicted, want) {
				t.Errorf("%s of %s: got %v, want %v", change, input, got.Predicted, want)
			}
		}
	}
}

// The hosts' loads differ, and the GPUs', which are heavier, do not.
func TestAHostIsNoPeerOfAStream(t *testing.T) {
	expectWords(t, output(t, "balance", testenv.Data("pytorch")), "load balance 100%")
}

func TestChoosingByKernelNeedsKernels(t *testing.T) {
	expectWords(t, refusal(t, "advise", testenv.Data("climate"), "--by", "kernel"), "the run has no kernels")
}

func TestAPossibleWaitGivesARange(t *testing.T) {
	input := testenv.Data("streams-v2.json")
	got := askRange(t, "whatif", input, "--improve", "assemble=50%")
	expect(t, "the cautious end", got.Predicted, 6.0)
	expect(t, "the range", []float64{got.Range.Shortest, got.Range.Longest}, []float64{5, 6})
	expect(t, "with free launches", askRange(t, "whatif", input, "--improve", "assemble=50%", "--launches", "100%").Predicted, 5.5)

	b := openTab(t)
	b.open("report", input, "--top", "1")
	b.slide([]string{input}, 50, 0)
	expect(t, "the page's range", b.text("output"), "5 to 6")
}

func TestThePageAndPerfettoHaveRowsForStreams(t *testing.T) {
	input := testenv.Data("pytorch")
	exported := output(t, "export", input, "--to", "perfetto")
	for _, want := range []string{`"rank1:stream7"`, `"cat":"launch"`, `"cat":"stream"`, `"cat":"collective"`} {
		if !strings.Contains(exported, want) {
			t.Errorf("the export lacks %s", want)
		}
	}

	b := openTab(t)
	b.open("report", input)
	want := b.slide([]string{input}, 71, 9, 37)
	if got := b.predicted(); !isSameTime(got, want) {
		t.Errorf("the page has %v, and whatif %v", got, want)
	}
	expect(t, "a stream among the rows", evaluate[bool](b, `document.body.innerHTML.includes('"rank1:stream7"')`), true)
}
