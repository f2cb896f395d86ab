package report

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testrun"
)

// The run takes 10. With f even, p1 would take 4 + 7.9.
const offsetImbalances = `{"pathtune": 2, "processors": ["p0", "p1"], "tasks": [
	{"id": "a", "processor": "p0", "work": {"f": 6, "g": 4}},
	{"id": "b", "processor": "p1", "work": {"f": 2, "g": 7.9}}]}`

func TestBalanceExplainsALossOrLeavesItOut(t *testing.T) {
	run := testrun.Parse(t, offsetImbalances)
	balance, err := advisor.FindImbalance(run)
	if err != nil {
		t.Fatal(err)
	}
	for format, want := range map[Format]string{Text: "Time would be lost by evening out only f", JSON: "This loses time", CSV: "gain"} {
		var out strings.Builder
		if err := Balance(Output{Results: &out, Notes: &out, Format: format}, run, balance); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(out.String(), want) || format != JSON && strings.Contains(out.String(), "19") {
			t.Errorf("got %s, want %q in it and no loss of 19%%", &out, want)
		}
	}
}
