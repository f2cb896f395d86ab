package loops_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// team takes what two threads do in one parallel region.
func team(master, worker string) []string {
	return []string{". 0 fork team;" + master + "; . 0 disband join | . 0 team;" + worker + "; . 0 disband"}
}

// round returns a thread's asks and jobs. A job is its offset, a colon, and what it runs.
func round(number int, parameters string, jobs ...string) string {
	var text strings.Builder
	for _, job := range jobs {
		offset, runs, _ := strings.Cut(job, ":")
		fmt.Fprintf(&text, "omp_next 0 round,s%d chunks,s1 offset,s%s %s; %s;", number, offset, parameters, runs)
	}
	return text.String() + fmt.Sprintf("omp_next 0 round,s%d %s;", number, parameters)
}

func loop(jobs ...string) string { return round(1, "", jobs...) }

func asked(deal otf2.Deal) string { return fmt.Sprintf("asked,s%d", deal) }

func TestLoops(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"a free thread takes the next chunk": {
			Ranks: team(loop("0:heavy 6")+"barrier 0", loop("1:light 2", "2:light 2", "3:light 2")+"barrier 0"),
			Want:  mpitest.Times{"heavy": 6},
			Dealt: mpitest.Times{"": 6, "heavy": 4, "light": 6},
		},
		"either thread may come first": {
			Ranks: team(
				"a 4;"+loop("0:job 2", "1:job 2", "3:job 2")+"barrier 0",
				"b 7;"+loop("2:job 2")+"barrier 1"),
			Dealt: mpitest.Times{"": 10, "a": 8, "b": 6, "a b": 4},
		},
		"a thread that comes when all is done does not wait for the last chunk": {
			Ranks: team(loop("0:job 6")+"barrier 6", "late 8;"+loop()+"after 4; barrier 0"),
			Dealt: mpitest.Times{"": 12, "late": 6},
		},
		"a thread goes on to the next loop without a barrier": {
			Ranks: team(
				round(1, "", "0:heavy 8")+round(2, "follows,s1")+"barrier 0",
				round(1, "", "1:light 2")+round(2, "follows,s1", "0:next 2", "1:next 2", "2:next 2")+"barrier 0"),
			Dealt: mpitest.Times{"": 8, "heavy": 4, "light next": 8},
		},
		"a barrier lies between two loops": {
			Ranks: team(
				round(1, "", "0:a 4")+"barrier 0;"+round(2, "", "0:c 3")+"barrier 0",
				round(1, "", "1:b 1")+"barrier 3;"+round(2, "", "1:d 1", "2:d 1", "3:d 1")+"barrier 0"),
			Dealt: mpitest.Times{"": 7, "a": 4, "c": 6},
		},
		"a guided loop": {
			Ranks: team(
				round(1, asked(otf2.GuidedChunk), "0:big 4")+"barrier 0",
				round(1, asked(otf2.GuidedChunk), "4:small 2", "6:small 1", "7:small 1")+"barrier 0"),
			Dealt:    mpitest.Times{"big": 2},
			Warnings: "guided_chunks",
		},
		"a block of chunks": {
			Ranks:    team("omp_next 0 round,s1 chunks,s9; many 4;"+loop()+"barrier 0", loop("9:few 1")+"barrier 3"),
			Dealt:    mpitest.Times{"many": 1},
			Warnings: "merged_pieces",
		},
	})
}

// The master has the range 0 to 3 and the worker 4 to 7, who then steals 3 and 2. In the order of the loop, the long chunks
// would begin at once.
func TestThreadsStealFromEachOthersRanges(t *testing.T) {
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"ranges": {
			Ranks: team(
				loop("0:first 7", "1:second 6")+"barrier 0",
				loop("4:light 1", "5:light 1", "6:light 1", "7:light 1", "3:stolen 1", "2:long 5")+"barrier 3"),
			// Without first, the master runs second until 6 s, and the worker has stolen long at 5 s.
			// Without light, the worker steals long at 1 s, and second at 6 s.
			// Without first and second, the master runs long at once, and the worker steals the last chunk at 4 s.
			Dealt: mpitest.Times{"": 13, "first": 10, "light": 12, "first second": 5},
		},
	})
}

func TestSingleBlockGoesToTheFirstThread(t *testing.T) {
	single := asked(otf2.SingleBlock)
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"after unlike work": {
			Ranks: team("a 6;"+round(1, single)+"barrier 3", "b 4;"+round(1, single, "1:write 5")+"barrier 0"),
			Want:  mpitest.Times{"a": 9},
			Dealt: mpitest.Times{"": 9, "a": 5, "b": 6},
		},
	})
}

func TestWhatNeedsNoQueuesGetsNone(t *testing.T) {
	single := asked(otf2.SingleBlock)
	for name, ranks := range map[string][]string{
		"a single block at a region's start": team(round(1, single, "1:make_tasks 5")+"barrier 0", round(1, single)+"barrier 5"),
		"a single block after like work":     team("a 1;"+round(1, single, "1:b 5")+"barrier 0", "a 2;"+round(1, single)+"barrier 4"),
		"a loop with next to no work":        team(loop("0:a 1")+"b 999; barrier 0", loop("1:a 1")+"b 999; barrier 0"),
	} {
		if run := mpitest.Read(t, mpitest.Script(t, ranks...), trace.Options{}); rundata.Of(run).Queues != nil {
			t.Errorf("%s has queues", name)
		}
	}
}

func TestWhatLiesWithinChunks(t *testing.T) {
	ordered := func(turn, wait int) string {
		return fmt.Sprintf("+ordered; . %d; . 0 lock,s%d; -ordered; write 2; . 0 unlock,s%d", wait, turn, turn)
	}
	const nested = ". 0 fork team,c1; . 3 disband,c1; . 0 join"
	mpitest.CheckRules(t, map[string]mpitest.Rule{
		"ordered sections that ran on one thread": {
			Ranks: team(loop("0:a 1;"+ordered(1, 0), "1:a 1;"+ordered(2, 0))+"barrier 1", "late 7;"+loop()+"barrier 0"),
			Dealt: mpitest.Times{"": 7, "late": 5},
		},
		"nested teams that had the same worker": {
			Ranks: []string{
				team(loop("0:"+nested, "1:"+nested)+"barrier 1", "late 7;"+loop()+"barrier 0")[0] +
					"| . 0 team,c1; inner 3; . 0 disband,c1; . 0 team,c1; inner 3; . 0 disband,c1",
			},
			Dealt: mpitest.Times{"": 7, "late": 3},
		},
	})
}
