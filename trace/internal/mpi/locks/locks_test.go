package locks_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// team scripts threads that start together, and meet at a barrier that ends at the given time.
func team(end float64, threads ...string) []string {
	barrier := fmt.Sprintf("; +barrier; @%v; -barrier;", end)
	script := ". 0 fork team;" + threads[0] + barrier + ". 0 disband join"
	for _, thread := range threads[1:] {
		script += "| . 0 team;" + thread + barrier + ". 0 disband"
	}
	return []string{script}
}

// taking scripts a call that gets a turn at a lock after some time.
func taking(call string, lock, turn int, wait float64) string {
	return fmt.Sprintf("+%s; . %v; . 0 lock,l%d,s%d; -%[1]s;", call, wait, lock, turn)
}

func section(call string, lock, turn int, wait float64, body string) string {
	return taking(call, lock, turn, wait) + body + fmt.Sprintf("; mutex_unlock 0 unlock,l%d,s%d;", lock, turn)
}

func under(lock, turn int, body string) string { return section("mutex_lock", lock, turn, 0, body) }

func limited(wait, post int, body string) string {
	return taking("lower", 1, wait, 0) + body + fmt.Sprintf("; raise 0 unlock,l1,s%d;", post)
}

var readersAndWriter = team(14,
	"a 1;"+section("rdlock", 1, 1, 0, "x 3"),
	"own 1.5; b 3.5;"+section("rdlock", 1, 2, 0, "y 3"),
	"c 12;"+under(1, 3, "z 2"))

func TestLocksGoByArrival(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"contention that the record does not have": {
			Ranks: team(11, "a 1;"+under(1, 1, "x 3"), "b 8;"+under(1, 2, "y 3")),
			Want:  mpitest.Times{"b": 4},
			Dealt: mpitest.Times{"": 11, "b": 6},
		},
		"the later thread comes first": {
			Ranks: team(12, "a 2;"+under(1, 1, "x 4"), "b 3;"+section("mutex_lock", 1, 2, 3, "y 1")+"c 5"),
			Want:  mpitest.Times{"b": 12},
			Dealt: mpitest.Times{"": 12, "b": 6},
		},
		"two locks are kept apart": {
			Ranks: team(11, "a 1;"+under(1, 1, "x 3"), "b 8;"+under(2, 1, "y 3")),
			Dealt: mpitest.Times{"b": 4},
		},
		"a lock that its holder takes again": {
			Ranks: team(11, "a 1;"+under(1, 1, "x 1;"+under(1, 2, "x 1")+"x 1"), "b 8;"+under(1, 4, "y 3")),
			Dealt: mpitest.Times{"b": 6},
		},
		// Lock 2 has a pool, so that the run is played through queues. The second thread gets lock 1 at 6 and ends at 11.
		"a holder whose acquisition is not in the record": {
			Ranks: team(11,
				"a 6; mutex_unlock 0 unlock,l1,s1;"+under(2, 1, "x 1"),
				"b 1;"+section("mutex_lock", 1, 2, 5, "y 0")+"c 3;"+under(2, 2, "x 2")),
			Dealt: mpitest.Times{"": 11, "b": 11, "a": 6},
		},
		"a signal under the lock waits for nobody": {
			Ranks: team(11, "a 1;"+under(1, 1, "x 3; signal 0 unlock,l2,s1"), "b 8;"+under(1, 2, "y 3")),
			Dealt: mpitest.Times{"b": 6},
		},
		// The writer holds it until 2, and then both read.
		"readers share": {
			Ranks: readersAndWriter,
			Dealt: mpitest.Times{"": 14, "b c": 5},
		},
		"a writer waits for all readers": {
			Ranks: team(7,
				section("rdlock", 1, 1, 0, "x 6"),
				"a 1;"+section("rdlock", 1, 2, 0, "y 2"),
				"b 2;"+section("mutex_lock", 1, 3, 4, "z 1")),
			Dealt: mpitest.Times{"": 7, "x": 4, "y": 7},
		},
		"a reader passes a writer that has waited longer": {
			Ranks: team(10,
				under(1, 1, "x 4"),
				"a 1;"+section("mutex_lock", 1, 3, 4, "z 3"),
				"b 2;"+section("rdlock", 1, 2, 2, "y 1")+"c 5"),
			Dealt: mpitest.Times{"": 10, "c": 8, "z": 10},
		},
		// The second thread gets in at 2, when the third has left.
		"a semaphore lets in two": {
			Ranks: team(12, limited(0, 1, "x 4"), "a 1;"+limited(1, 2, "y 4"), "b 10;"+limited(2, 3, "z 2")),
			Dealt: mpitest.Times{"": 12, "b": 6},
		},
	})
}

func TestNestedLocksNeverDeadlock(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"in one order they go by arrival": {
			Ranks: team(11, "a 1;"+under(1, 1, "x 2;"+under(2, 1, "y 1")), "b 8;"+under(1, 2, "z 2;"+under(2, 2, "w 1"))),
			Dealt: mpitest.Times{"b": 6},
		},
		"in two orders they keep their handovers": {
			Ranks: team(8, "a 1;"+under(1, 1, "x 2;"+under(2, 1, "y 1")), "b 4.5;"+under(2, 2, "z 2.5;"+under(1, 2, "w 1"))),
			Dealt: mpitest.Times{"b": 7.5},
		},
		"std::lock takes them together": {
			Ranks: team(11,
				"a 1;"+under(1, 1, section("mutex_trylock", 2, 1, 0, "x 3")),
				"b 8;"+under(2, 2, section("mutex_trylock", 1, 2, 0, "y 3"))),
			Dealt: mpitest.Times{"b": 6},
		},
		"also if the recorder takes its time between the two": {
			Ranks: team(11.0001,
				"a 1;"+under(1, 1, "v 0.0001;"+section("mutex_trylock", 2, 1, 0, "x 3")),
				"b 8;"+under(2, 2, "w 0.0001;"+section("mutex_trylock", 1, 2, 0, "y 3"))),
			Dealt: mpitest.Times{"b": 6.0002},
		},
		// Lock 3 gives the run a queue. Were the second thread first at lock 1, the post would never come.
		"a wait under a lock keeps its order": {
			Ranks: team(8,
				"a 1;"+under(1, 1, "x 2")+"raise 0 unlock,l2,s1;"+under(3, 1, "v 1"),
				"b 4;"+under(1, 2, "z 1;"+taking("lower", 2, 2, 0)+"y 2")+under(3, 2, "w 1")),
			Dealt: mpitest.Times{"": 8, "b": 7},
		},
	})
}

func TestLocksOfCreatedThreads(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		// Both threads wait at the gate, which opens at 5 whoever comes first.
		"a lock that was taken before the first thread": {
			Ranks: []string{". 0 create,s1; . 0 create,s2; a 5; mutex_unlock 0 unlock,l1,s1;" +
				"+pthread_join; @6; . 0 joined,s1; -pthread_join; +pthread_join; @7; . 0 joined,s2; -pthread_join" +
				"| . 0 begin,s1; b 1;" + section("mutex_lock", 1, 2, 4, "x 1") + ". 0 end,s1" +
				"| . 0 begin,s2; c 2;" + section("mutex_lock", 1, 3, 4, "y 1") + ". 0 end,s2"},
			Dealt: mpitest.Times{"": 7, "c": 7, "a": 3},
		},
		// The third job follows the second in the record, on its processor. Without the first it starts at once.
		"a semaphore that limits the threads at work": {
			Ranks: []string{taking("lower", 1, 0, 0) + ". 0 create,s1;" + taking("lower", 1, 1, 0) + ". 0 create,s2;" +
				taking("lower", 1, 2, 3) + ". 0 create,s3; +pthread_join; @8; . 0 joined,s3; -pthread_join" +
				"| . 0 begin,s1; a 4; raise 0 unlock,l1,s2; . 0 end,s1" +
				"| . 0 begin,s2; b 3; raise 0 unlock,l1,s1; . 0 end,s2; . 0 begin,s3; c 5; raise 0 unlock,l1,s3; . 0 end,s3"},
			Want:  mpitest.Times{"a": 8},
			Dealt: mpitest.Times{"": 8, "a": 5},
		},
	})
}

func TestQuickLockIsWarnedOf(t *testing.T) {
	block := func(turn int) string {
		return fmt.Sprintf("+put; mutex_lock 0 merged,s299 lock,l1,s%d; x 0.01; mutex_unlock 0 unlock,l1,s%[1]d; -put; a 9.99", turn)
	}
	run := mpitest.Read(t, mpitest.Script(t, team(12, block(1), "b 2;"+block(2))...), trace.Options{})
	if mpitest.Codes(run) != "quick_locks" || !replay.TraitsOf(run).KeepsOrder {
		t.Fatalf("got %v", run.Warnings)
	}
	for _, want := range []string{"the lock in put is taken 600 times", "roughly 50% of the run"} {
		if !strings.Contains(run.Warnings[0].Message, want) {
			t.Errorf("%q lacks %q", run.Warnings[0].Message, want)
		}
	}
}

// The second turn stands for 300 more of 0.01 s, which is less than the noted turns take and yet a quarter of the run.
func TestPartlyMergedLockIsServedAndWarnedOf(t *testing.T) {
	merged := "b 5; mutex_lock 0 merged,s300 lock,l1,s2; y 0.01; mutex_unlock 0 unlock,l1,s2; c 6.99"
	run := mpitest.Read(t, mpitest.Script(t, team(12, under(1, 1, "x 4")+"a 8", merged)...), trace.Options{})
	if mpitest.Codes(run) != "quick_locks" || replay.TraitsOf(run).KeepsOrder {
		t.Errorf("got %v", run.Warnings)
	}
}

func TestGraphFileKeepsWhatWritersTake(t *testing.T) {
	var file strings.Builder
	mpitest.Must(t, mpitest.Read(t, mpitest.Script(t, readersAndWriter...), trace.Options{}).WriteJSON(&file))
	if got := mpitest.DealtWithout(t, testrun.Parse(t, file.String()), "b", "c"); got != 5 {
		t.Errorf("got %v, want 5", got)
	}
}

// Lock 1 has kept the threads apart at lock 2. Without it they meet there at 3, so the run ends at 5 and not at 4.
func TestGainWithoutOneLockMeetsTheNext(t *testing.T) {
	thread := func(turn int, wait float64) string {
		return "+f;" + section("mutex_lock", 1, turn, wait, "x 3") + "-f; +g;" + under(2, turn, "y 1") + "-g"
	}
	run := mpitest.Read(t, mpitest.Script(t, team(7, thread(1, 0), thread(2, 3))...), trace.Options{})
	lock := diagnose.BesideTuning(run, replay.TraitsOf(run)).Lock
	if lock == nil || lock.Function.Name != "f" || math.Abs(lock.Gain-2.0/7) > 1e-9 {
		t.Errorf("got %+v", lock)
	}
}
