package streams_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func drawItems(t *rapid.T, names, references []string) string {
	item := rapid.Custom(func(t *rapid.T) string {
		name := rapid.SampledFrom(names).Draw(t, "name")
		length := rapid.SampledFrom([]float64{0, 5e-6, 80e-6, 1e-3}).Draw(t, "length")
		if !strings.HasPrefix(name, "!cu") {
			return fmt.Sprintf("%s %f", name, length)
		}
		return fmt.Sprintf("%s %f %s", name, length, rapid.SampledFrom(references).Draw(t, "references"))
	})
	return strings.Join(rapid.SliceOfN(item, 1, 25).Draw(t, "items"), ";")
}

// The calls and the operations need not fit each other at all.
func TestAnyCallsAndOperationsGiveAdvice(t *testing.T) {
	calls := []string{
		"a", "!cuLaunchKernel", "!cuMemcpyDtoH", "!cuMemcpyHtoDAsync", "!cuMemFree", "!cuStreamSynchronize", "!cuCtxSynchronize",
		"!cuEventRecord", "!cuEventSynchronize", "!cuStreamWaitEvent",
	}
	references := []string{"", "q1", "q2", "q9", "e1", "q1 e1", "q2 e1", "q2 e2"}
	operations := []string{".", "!k", "!toHost", "!toDevice"}
	testenv.Check(t, 200, func(draw *rapid.T) {
		ranks := rank(drawItems(draw, calls, references), drawItems(draw, operations, nil), drawItems(draw, operations, nil))
		fuzzing.CheckInput(t, mpitest.Script(t, ranks...), trace.Options{})
	})
}
