package workflow

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace/internal/graphfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// asking is a task of 10 s on one core.
type asking struct {
	machine string
	start   float64
	memory  int
}

func buildAsking(t *testing.T, limit int, tasks []asking) *ingest.Result {
	t.Helper()
	r := newRecord("made up")
	r.hasStarts = true
	r.limits = []amount{{rundata.Memory, limit}}
	for i, a := range tasks {
		r.add(task{
			id: fmt.Sprint("t", i), start: a.start, length: 10, code: 10, machine: a.machine,
			requests: []amount{{rundata.Memory, a.memory}},
			usage:    rundata.Usage{PeakMemory: float64(i), Cores: 0.5},
		})
	}
	result, err := r.build()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestALimitOnMemoryIsDeclaredInferredOrAbsent(t *testing.T) {
	// The first two show that there are two cores. The others run alone.
	largeOnesWait := []asking{{"", 0, 20}, {"", 0, 20}, {"", 10, 30}, {"", 20, 30}, {"", 30, 30}}
	pool := func(size int, limit queueing.Limit) queueing.Pool {
		return queueing.Pool{Name: rundata.Memory, Size: size, Limit: limit}
	}

	for name, c := range map[string]struct {
		declared int
		tasks    []asking
		want     []queueing.Pool
	}{
		"declared":               {50, largeOnesWait, []queueing.Pool{pool(50, queueing.Declared)}},
		"inferred":               {0, largeOnesWait, []queueing.Pool{pool(40, queueing.Inferred)}},
		"declared, but exceeded": {35, largeOnesWait, []queueing.Pool{pool(40, queueing.Inferred)}},
		"the cores explain all waiting": {
			tasks: []asking{{"", 0, 20}, {"", 0, 20}, {"", 10, 20}, {"", 10, 20}},
			want:  []queueing.Pool{pool(queueing.MaxUnits, queueing.NoLimit)},
		},
		"a host cannot use the memory of an idle one": {
			tasks: []asking{{"v", 0, 20}, {"v", 0, 20}, {"w", 0, 90}, {"v", 10, 30}, {"v", 20, 30}, {"v", 30, 30}},
			want: []queueing.Pool{
				{Name: rundata.Memory, Size: 40, Limit: queueing.Inferred, IsLocal: true, Host: 0},
				{Name: rundata.Memory, Size: 90, Limit: queueing.Inferred, IsLocal: true, Host: 1},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := buildAsking(t, c.declared, c.tasks)
			if !reflect.DeepEqual(result.Queues.Pools, c.want) {
				t.Errorf("got pools %v, want %v", result.Queues.Pools, c.want)
			}
			expectToSurviveTheGraphFile(t, result)
		})
	}
}

func expectToSurviveTheGraphFile(t *testing.T, result *ingest.Result) {
	t.Helper()
	var file bytes.Buffer
	if err := graphfile.Write(&file, result); err != nil {
		t.Fatal(err)
	}
	back, err := graphfile.Read("graph.json", file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(back.Queues, result.Queues) || !slices.Equal(back.Usage, result.Usage) {
		t.Errorf("got %+v and %v back, want %+v and %v", back.Queues, back.Usage, result.Queues, result.Usage)
	}
}
