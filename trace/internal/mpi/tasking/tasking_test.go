package tasking_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// These put a script together. Tasks go by their generations, and a thread's own part of the team is 0.

// team has a text for each thread. Each ends within the barrier at the team's end.
func team(queues otf2.Queues, master string, workers ...string) []string {
	text := fmt.Sprintf(". 0 fork team queues,s%d; %s; -barrier; . 0 disband join", queues, master)
	for _, worker := range workers {
		text += "| . 0 team; " + worker + "; -barrier; . 0 disband"
	}
	return []string{text}
}

func create(tasks ...int) (text string) {
	for _, task := range tasks {
		text += fmt.Sprintf("GOMP_task 0 task,s%d;", task)
	}
	return text
}

func run(task int, body string, details ...string) string {
	return fmt.Sprintf(". 0 switch,s%d %s; %s; . 0 complete,s%[1]d;", task, strings.Join(details, " "), body)
}

func scope(s otf2.Scope) string { return fmt.Sprintf(". 0 scope,s%d;", s) }

const (
	gcc  = otf2.SharedQueue
	llvm = otf2.QueueByThread
)

func TestTasksGoToFreeThreads(t *testing.T) {
	independent := func(queues otf2.Queues) []string {
		return team(queues,
			create(1, 2, 3, 4)+"+barrier;"+run(1, "a 6"),
			"+barrier;"+run(2, "b 2")+run(3, "c 2")+run(4, "d 2"))
	}
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"the thread of a long task takes others": {
			Ranks: independent(gcc), Want: mpitest.Times{"a": 6}, Dealt: mpitest.Times{"": 6, "a": 4, "b": 6},
		},
		"a tracer without dependences": {
			Ranks: independent(otf2.UnknownQueues), Dealt: mpitest.Times{"a": 4}, Warnings: "task_dependences",
		},
		"dependences hold": {
			Ranks: team(gcc,
				create(1, 2, 3, 4)+"+barrier;"+run(1, "a 6"),
				"+barrier;"+run(2, "b 2")+run(3, "c 2", "after,s2")+run(4, "d 2", "after,s2")),
			Dealt: mpitest.Times{"a": 4, "a c": 4, "a b": 2},
		},
		"waiting for a dependence is no work": {
			Ranks: team(gcc,
				create(1, 2, 3)+"+barrier;"+run(1, "a 4")+run(2, "b 3", "after,s1"),
				"+barrier; @4;"+run(3, "c 2", "after,s1")+"@7"),
			Want: mpitest.Times{"a": 3}, Dealt: mpitest.Times{"a": 3, "b": 6},
		},
		"a task waits for its creation": {
			Ranks: team(gcc, "read 3;"+create(1)+"+barrier; @5", "+barrier; @3;"+run(1, "a 2")),
			Dealt: mpitest.Times{"read": 2, "a": 3},
		},
		"a merged creation leaves no idle time behind": {
			Ranks: team(gcc, create(1)+"read 3; +barrier", "+barrier; @2;"+run(1, "a 1", "later,s1", "block,s9")),
			Dealt: mpitest.Times{"read": 1}, Warnings: "merged_pieces",
		},
		"but it keeps the runtime's delay": {
			Ranks: team(gcc,
				create(1)+"read 3; +barrier",
				"+barrier; @2;"+run(1, "a 1", "later,s1", fmt.Sprintf("ready,s%d", int64(mpitest.Second/2)))),
			Dealt: mpitest.Times{"read": 1.5},
		},
		"merged creations keep their order": { // The long task is older than b and c, but had to wait longer.
			Ranks: team(gcc,
				create(1, 2, 3)+"+barrier;"+run(1, "gate 1")+"@1;"+run(4, "b 2", "later,s3", "ordinal,s1", "after,s1")+
					run(5, "c 2", "later,s3", "ordinal,s2", "after,s1")+"@9",
				"+barrier;"+run(2, "slow 5")+run(3, "long 4", "after,s1", "after,s2")),
			Dealt: mpitest.Times{"": 9, "slow": 5},
		},
		"the tasks of a loop share one creation": {
			Ranks: team(gcc,
				create(1)+"+barrier;"+run(1, "a 6"),
				"+barrier;"+run(2, "b 2", "with,s1")+run(3, "c 2", "with,s1")+run(4, "d 2", "with,s1")),
			Dealt: mpitest.Times{"a": 4},
		},
		"a task that ran at once is a job too": {
			Ranks: team(gcc,
				create(1, 2)+"+GOMP_task;"+run(2, "b 3")+"-GOMP_task; own 3; +barrier",
				"+barrier;"+run(1, "a 6")),
			Want: mpitest.Times{"a": 6}, Dealt: mpitest.Times{"a": 3},
		},
		"the highest priority goes first": {
			Ranks: team(gcc,
				create(1, 2, 3, 4)+"+barrier;"+run(4, "long 4", "priority,s1"),
				"+barrier;"+run(1, "a 2")+run(2, "b 1")+run(3, "c 1")),
			Dealt: mpitest.Times{"a": 4, "long": 2},
		},
		"tasks that exclude each other go in any order": {
			Ranks: team(llvm,
				create(1, 2, 3, 4)+"+barrier;"+run(2, "b 3")+run(4, "y 2", "after,s2", "excludes,s1"),
				"+barrier;"+run(1, "a 1")+run(3, "x 2", "after,s1", "excludes,s1")+"@5"),
			Dealt: mpitest.Times{"": 5, "b": 4},
		},
		"what follows a detached task waits for its event": {
			Ranks: team(gcc,
				create(1, 2, 3)+"+barrier;"+run(1, "post 1")+"@4;"+run(3, "use 3", "after,s1"),
				"+barrier;"+run(2, "poll 4; . 0 fulfilled,s1; rest 1")+"@7"),
			Dealt: mpitest.Times{"": 7, "post": 7, "poll": 4, "use": 5},
		},
		"a taskloop that is cut to fit its team": {
			Ranks:    team(gcc, ". 0 fitted,s1;"+create(1)+"+barrier;"+run(1, "a 3"), "+barrier;"+run(2, "b 3", "with,s1")),
			Warnings: "guided_chunks",
		},
		"a task without a creation keeps all in order": {
			Ranks: team(gcc, create(1)+"+barrier;"+run(1, "a 6"), "+barrier;"+run(2, "b 3")+run(3, "c 3")),
			Dealt: mpitest.Times{"a": 6}, Warnings: "openmp_tasks",
		},
	})
}

func TestWaitsAreForTheirOwnTasks(t *testing.T) {
	// The master's child 1 creates task 2 and does not wait for it. The third thread runs that.
	withGrandchild := func(before, wait string) []string {
		return team(gcc,
			before+create(1)+"own 1; +taskwait;"+wait+"-taskwait; after 5; +barrier",
			"+barrier;"+run(1, "child 0.5;"+create(2)+"child 2.5"),
			"+barrier; @0.5;"+run(2, "grandchild 2"))
	}
	closed := func(ranks []string) []string {
		return []string{strings.ReplaceAll(ranks[0], "-barrier", "@8; -barrier")}
	}
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a taskwait for children": {
			Ranks: closed(withGrandchild("", "@3;")), Dealt: mpitest.Times{"child": 6},
		},
		"a taskgroup for descendants": {
			Ranks: closed(withGrandchild(scope(otf2.GroupBegins), scope(otf2.AwaitsGroup)+"@3;")), Dealt: mpitest.Times{"child": 7},
		},
		"a wait with dependences for those": {
			Ranks: closed(team(gcc,
				create(1, 2)+"own 1; +taskwait;"+scope(otf2.AwaitsDependences)+"@3; . 0 after,s1; -taskwait; after 5; +barrier",
				"+barrier;"+run(1, "named 3"),
				"+barrier;"+run(2, "other 2"))),
			Dealt: mpitest.Times{"named": 6},
		},
		"that of an included task not for its parent's": {
			Ranks: closed(team(gcc,
				create(1)+scope(otf2.IncludedBegins)+create(2)+"own 1; +taskwait; @3; -taskwait;"+
					scope(otf2.IncludedEnds)+"after 5; +barrier",
				"+barrier;"+run(1, "outer 2"),
				"+barrier;"+run(2, "inner 3"))),
			Dealt: mpitest.Times{"inner": 6},
		},
	})
}

// The master waits for a task that the other thread has taken, and which then creates two more.
func TestOnlyLLVMHelpsWithGrandchildren(t *testing.T) {
	nested := func(master string, inWait string) (string, string) {
		return create(1) + "own 1; +taskwait;" + master + "-taskwait; +barrier",
			"+barrier;" + run(1, "split 2;"+create(2, 3)+"+taskwait;"+inWait+"-taskwait")
	}
	idle, alone := nested("@10;", run(3, "b 4")+run(2, "a 4"))
	helping, helped := nested("@2;"+run(2, "a 4"), run(3, "b 4"))
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"GCC":  {Ranks: team(gcc, idle, alone), Dealt: mpitest.Times{"": 10, "split": 8, "a": 6}},
		"LLVM": {Ranks: team(llvm, helping, helped), Dealt: mpitest.Times{"": 6, "split": 5, "a": 6}},
	})
}

// The master waits for its only child at once. Had it won that, the other thread would have run one of the grandchildren.
func TestALostRaceIsReported(t *testing.T) {
	lost := func(child string) []string {
		return team(gcc, create(1)+"+taskwait; @9; -taskwait; +barrier", "+barrier;"+run(1, child))
	}
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"for a parent": {
			Ranks:    lost("split 1;" + create(2, 3) + "+taskwait;" + run(3, "b 4") + run(2, "a 4") + "-taskwait"),
			Warnings: "task_races",
		},
		"for a leaf": {Ranks: lost("a 9"), Dealt: mpitest.Times{"": 9}},
	})
}

// The master waits for its only child at once, and gets it.
func TestAWonRaceIsWonAgain(t *testing.T) {
	child := run(1, "split 1;"+create(2, 3)+"+taskwait;"+run(3, "b 4")+"-taskwait")
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"so the other thread is free for a grandchild": {
			Ranks: team(gcc, "read 1;"+create(1)+"+taskwait;"+child+"-taskwait; +barrier", "+barrier; @2;"+run(2, "a 4")),
			Dealt: mpitest.Times{"": 6, "read": 5, "a": 6},
		},
	})
}

// The worker is still in the first barrier when it takes a task that the master has created after that.
func TestAThreadMayLeaveABarrierLate(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"and has met the others there all the same": {
			Ranks: team(gcc,
				"loop 2; +barrier; -barrier; read 1;"+create(1, 2, 3)+"+barrier;"+run(2, "b 2")+run(3, "c 2")+"@9",
				"first 1; +barrier; @3;"+run(1, "a 6")+"-barrier; +barrier"),
			Dealt: mpitest.Times{"": 9, "a": 5, "loop": 8, "a loop": 4},
		},
	})
}

func TestALoneThreadKeepsItsTime(t *testing.T) {
	atOnce := func(task int, body string) string {
		return fmt.Sprintf("+GOMP_task; . 0 task,s%d;", task) + run(task, body) + "-GOMP_task;"
	}
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"without a barrier": {
			Ranks: []string{". 0 fork team queues,s2;" + atOnce(1, "a 2") + atOnce(2, "b 3") + ". 0 disband join; c 1"},
			Dealt: mpitest.Times{"": 6, "a": 4},
		},
	})
}

// Score-P has a region around each task and each creation, switches back to the parent, and has no parameters.
func TestTasksAsScorePWritesThem(t *testing.T) {
	created := func(task int) string { return fmt.Sprintf("+GOMP_task; . 0 task,s%d; -GOMP_task;", task) }
	ran := func(task, parent int, body string) string {
		return run(task, "+omp_task;"+body+"; -omp_task") + fmt.Sprintf(". 0 switch,s%d;", parent)
	}
	parent := "split 1;" + created(2) + created(3) + created(4) + created(5) + "+taskwait;" + ran(5, 1, "a 6") + "-taskwait; merge 1"
	master := ". 0 fork team;" + created(1) + "+barrier;" + ran(1, 0, parent) + "-barrier; . 0 disband join"
	worker := ". 0 team; +barrier; @1;" + ran(2, 0, "b 2") + ran(3, 0, "c 2") + ran(4, 0, "d 2") + "@8; -barrier; . 0 disband"
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"in a taskwait within a task": {
			Ranks:    []string{master + "|" + worker},
			Want:     mpitest.Times{"a": 8},
			Dealt:    mpitest.Times{"": 8, "a": 6, "split": 7, "a b": 4},
			Warnings: "task_dependences",
		},
	})
}
