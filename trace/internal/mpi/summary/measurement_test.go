package summary

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace/internal/ingest"
)

func TestTimeOffTheCPU(t *testing.T) {
	quiet := ingest.CPUTime{Processor: "rank0", Code: 10}
	for name, c := range map[string]struct {
		length float64
		times  []ingest.CPUTime
		says   string // empty for no warning
	}{
		"a busy machine":  {10, []ingest.CPUTime{quiet, {Code: 10, Queued: 4}}, "20% of its time on all processors: for 20% it waited"},
		"one slow rank":   {10, []ingest.CPUTime{quiet, {Processor: "rank1", Code: 10, Blocked: 1.5}}, "on rank1: for 15% it was blocked"},
		"under a tenth":   {10, []ingest.CPUTime{{Code: 10, Queued: 0.9}}, ""},
		"hardly any code": {10, []ingest.CPUTime{{Code: 0.1, Queued: 0.05}}, ""},
		"one time slice":  {0.01, []ingest.CPUTime{{Code: 0.01, Queued: 0.004}}, ""},
	} {
		result := &ingest.Result{Measured: c.length, CPUTimes: c.times}
		warnOfTimeOffCPU(result)
		isWarned := len(result.Warnings) > 0
		if isWarned != (c.says != "") || isWarned && !strings.Contains(result.Warnings[0].Message, c.says) {
			t.Errorf("%s: got %v, want %q", name, result.Warnings, c.says)
		}
	}
}
