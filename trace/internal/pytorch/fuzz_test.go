package pytorch_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func FuzzTrace(f *testing.F) {
	training, err := os.ReadFile(testenv.Data("pytorch/rank0.json"))
	mpitest.Must(f, err)
	fuzzing.Format(f, trace.PyTorch, string(training), withBackwardPass[0],
		file("", slices.Concat(overGloo(2, 0, 1, "True"), message("send", 1, 2, 3))...))
}

// drawEvent draws from so few times, threads and ids that all kinds of events meet.
func drawEvent(t *rapid.T) string {
	small := func(name string) int { return rapid.IntRange(-1, 3).Draw(t, name) }
	kind := rapid.SampledFrom([][2]string{
		{"cpu_op", "a"}, {"cpu_op", "autograd::engine::evaluate_function: B"}, {"python_function", "m.py(1): f"},
		{"user_annotation", "ProfilerStep#1"}, {"user_annotation", "enumerate(DataLoader)"}, {"user_annotation", "nccl:send 0->1"},
		{"cpu_op", "c10d::allreduce_"}, {"cpu_op", "c10d::send"}, {"cpu_op", "c10d::recv_"},
		{"user_annotation", "gloo:all_reduce"}, {"user_annotation", "gloo:send"}, {"user_annotation", "gloo:recv"},
		{"cuda_runtime", "cudaLaunchKernel"}, {"cuda_runtime", "cudaMemcpy"}, {"cuda_runtime", "cudaMemcpyAsync"},
		{"cuda_runtime", "cudaFree"},
		{"cuda_runtime", "cudaStreamSynchronize"}, {"cuda_runtime", "cudaDeviceSynchronize"}, {"cuda_runtime", "cudaEventSynchronize"},
		{"cuda_runtime", "cudaEventRecord"}, {"cuda_runtime", "cudaStreamWaitEvent"}, {"cuda_sync", "Event Sync"},
		{"kernel", "k"}, {"kernel", "a"}, {"kernel", allReduce}, {"gpu_memcpy", "Memcpy DtoH (Device -> Pageable)"},
	}).Draw(t, "kind")
	unit := rapid.SampledFrom([]float64{1e-6, 40e-6, 1e-3}).Draw(t, "unit")
	return event(kind[0], kind[1], small("thread"), unit*float64(rapid.IntRange(0, 9).Draw(t, "start")), unit*float64(small("length")),
		number("correlation", small("correlation")), number("stream", small("stream")), number("wait_on_stream", small("awaited")),
		number("wait_on_cuda_event_record_corr_id", small("record")), `"Concrete Inputs": ["", "", "1", "0"]`)
}

func TestAnyEventsGiveAdviceOrAnError(t *testing.T) {
	folder := folderOf(t, "", "")
	groups := []string{
		`{"pg_name": "0", "backend_config": "gloo", "ranks": []}`,
		`{"pg_name": "1", "backend_config": "gloo", "ranks": [0, 1]}`,
	}
	testenv.Check(t, 400, func(draw *rapid.T) {
		for rank, name := range []string{"worker0.pt.trace.json", "worker1.pt.trace.json"} {
			events := rapid.SliceOfN(rapid.Custom(drawEvent), 5, 30).Draw(draw, "events")
			testenv.Overwrite(t, filepath.Join(folder, name), []byte(file(ofRank(rank, 2, groups...), events...)))
		}
		fuzzing.CheckInput(t, folder, trace.Options{})
	})
}
