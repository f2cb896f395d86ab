package mpi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

const (
	fork = ". 0 fork team;"
	join = ". 0 disband join;"
)

func scripted(t *testing.T, ranks ...string) *trace.Run {
	t.Helper()
	return mpitest.Read(t, mpitest.Script(t, ranks...), trace.Options{})
}

func findingsOf(run *trace.Run) diagnose.Findings {
	return diagnose.BesideTuning(run, replay.TraitsOf(run))
}

func confined(t *testing.T, run *trace.Run, scope transform.Scope) *trace.Run {
	t.Helper()
	within, err := transform.Confine(run, scope)
	mpitest.Must(t, err)
	return within
}

// inAllForms returns a run, the graph file made of it, and the mean of it with itself. All must give the same findings.
func inAllForms(t *testing.T, run *trace.Run) map[string]*trace.Run {
	t.Helper()
	var file strings.Builder
	mpitest.Must(t, run.WriteJSON(&file))
	mean, err := transform.Average([]*trace.Run{run, run}, taskgraph.ByFunction)
	mpitest.Must(t, err)
	return map[string]*trace.Run{"trace": run, "graph file": testrun.Parse(t, file.String()), "mean": mean.Run}
}

func TestLockContention(t *testing.T) {
	cases := map[string]struct{ threads, want string }{
		// The worker waits from 2 to 5, and then 1 s for the call. Without that it ends at 2 + 4, and not at 10.
		"the holder is what runs under the lock": {
			threads: fork + "a 1; +put; mutex_lock 0 lock,s1; update 4; mutex_unlock 0 unlock,s1; -put; barrier 5;" + join +
				"| . 0 team; +put; a 2; +mutex_lock; . 4; . 0 lock,s2; -mutex_lock; update 4; mutex_unlock 0 unlock,s2; -put;" +
				"barrier 0; . 0 disband",
			want: "mutex_lock in put, held by update: 1 for 3, gain 0.4",
		},
		// The task that ends in the release is mostly a, which may have run before the lock was taken.
		"an acquisition that was not noted": {
			threads: fork + "a 4; +store; . 1; mutex_unlock 0 unlock,s1; -store; barrier 5;" + join +
				"| . 0 team; +fetch; . 4.5; +mutex_lock; . 0.5; . 0 lock,s2; -mutex_lock; . 5; -fetch; barrier 0; . 0 disband",
			want: "mutex_lock in fetch, held by store: 1 for 0.5, gain 0.05",
		},
		// Lock 1 costs 4 s of the 10, and lock 2 another 1 s.
		"two locks are kept apart": {
			threads: fork + "+f; mutex_lock 0 lock,l1,s1; x 4; mutex_unlock 0 unlock,l1,s1; -f; barrier 4;" +
				"+g; mutex_lock 0 lock,l2,s1; y 1; mutex_unlock 0 unlock,l2,s1; -g; barrier 1;" + join +
				"| . 0 team; +f; +mutex_lock; . 4; . 0 lock,l1,s2; -mutex_lock; x 4; mutex_unlock 0 unlock,l1,s2; -f; barrier 0;" +
				"+g; +mutex_lock; . 1; . 0 lock,l2,s2; -mutex_lock; y 1; mutex_unlock 0 unlock,l2,s2; -g; barrier 0; . 0 disband",
			want: "mutex_lock in f, held by x: 1 for 4, gain 0.4",
		},
		"waiting off the critical path": {
			threads: fork + "mutex_lock 0 lock,s1; x 2; mutex_unlock 0 unlock,s1; a 8; barrier 0;" + join +
				"| . 0 team; +mutex_lock; . 2; . 0 lock,s2; -mutex_lock; mutex_unlock 0 unlock,s2; barrier 8; . 0 disband",
		},
		"a condition is no contention": {
			threads: ". 0 create,s1; . 0 lock,s1; +pthread_cond_wait; . 6 unlock,s1; . 0 lock,s3; -pthread_cond_wait; a 2 " +
				"| . 0 begin,s1; b 6; . 0 lock,s2 unlock,s2 end,s1",
		},
	}
	for name, c := range cases {
		for form, run := range inAllForms(t, scripted(t, c.threads)) {
			got := ""
			if lock := findingsOf(run).Lock; lock != nil {
				got = fmt.Sprintf("%s in %s, held by %s: %d for %.6g, gain %.6g",
					lock.Site.Call, lock.Function.Name, lock.Holder.Name, lock.Count, lock.Waiting, lock.Gain)
			}
			if got != c.want {
				t.Errorf("%s, as a %s: got %q, want %q", name, form, got, c.want)
			}
		}
	}
}

// forkedRegions scripts a team of two that runs a region so often, after some serial code each time. The fork takes 4 s
// on both threads, the barrier at the end 1 s, and the join 1 s.
func forkedRegions(count int, serial, work float64) string {
	var master, worker string
	for i := range count {
		start := float64(i)*(serial+work+6) + serial
		region := fmt.Sprintf("body %v; barrier 1;", work)
		master += fmt.Sprintf("other %v; +step; . 4 fork; . 0 team; %s . 1 disband; . 0 join; -step;", serial, region)
		worker += fmt.Sprintf("@%v; . 0 team; %s . 0 disband;", start+4, region)
	}
	return master + "|" + worker
}

func TestShortRegions(t *testing.T) {
	cases := map[string]struct{ threads, want string }{
		// Each step takes 3 + 6 + 1, and on one thread 3 + 2.
		"serial": {forkedRegions(10, 3, 1), "body, 10 times: work 2, fork 6, merge false, gain 0.5"},
		// A step of 10 would take 8 on one thread. Merged, nine of the ten lose a fork and a join, which is 5 s.
		"merged":      {forkedRegions(10, 0, 4), "body, 10 times: work 8, fork 6, merge true, gain 0.45"},
		"far apart":   {forkedRegions(10, 10, 4), "body, 10 times: work 8, fork 6, merge false, gain 0.1"},
		"long enough": {threads: forkedRegions(10, 0, 7)},
		"too few":     {threads: forkedRegions(9, 3, 1)},
	}
	for name, c := range cases {
		for form, run := range inAllForms(t, scripted(t, c.threads)) {
			if got := describeRegion(findingsOf(run).ShortRegion); got != c.want {
				t.Errorf("%s, as a %s: got %q, want %q", name, form, got, c.want)
			}
		}
	}
}

func TestShortRegionsOfAPhase(t *testing.T) {
	run := confined(t, scripted(t, forkedRegions(20, 3, 1)), transform.Scope{From: 100})
	want := "body, 10 times: work 2, fork 6, merge false, gain 0.25"
	if got := describeRegion(findingsOf(run).ShortRegion); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func describeRegion(region *diagnose.ShortRegion) string {
	if region == nil {
		return ""
	}
	return fmt.Sprintf("%s, %d times: work %.6g, fork %.6g, merge %v, gain %.6g",
		region.Function.Name, region.Count, region.Work, region.ForkCost, region.ShouldMerge, region.Gain)
}
