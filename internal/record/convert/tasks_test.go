package convert

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/record/spool/spooltest"
	"github.com/pathtune/pathtune/internal/testenv"
)

// clause is a task's only dependence.
type clause struct {
	address uint64
	access  spool.Access
}

// conflictsWith is the rule of OpenMP 5.1, section 2.19.11, for two siblings.
func (c clause) conflictsWith(other clause) bool {
	if c.address == spool.AllMemory || other.address == spool.AllMemory {
		return true
	}
	return c.address == other.address && (c.access != other.access || c.access == spool.Writes)
}

func drawClause(t *rapid.T) clause {
	drawn := clause{address: rapid.Uint64Range(spool.AllMemory, 3).Draw(t, "address"), access: spool.Writes}
	if drawn.address != spool.AllMemory {
		drawn.access = spool.Access(rapid.IntRange(int(spool.Reads), int(spool.WritesTogether)).Draw(t, "access"))
	}
	return drawn
}

// ancestry has for each task all that it follows, directly or not.
type ancestry map[*task]map[*task]bool

func (a ancestry) add(added *task, followed []*task) {
	a[added] = map[*task]bool{}
	for _, earlier := range followed {
		a[added][earlier] = true
		maps.Copy(a[added], a[earlier])
	}
}

func TestDependencesOrderWhatTheStandardDoes(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		clauses := rapid.SliceOfN(rapid.Custom(drawClause), 1, 20).Draw(t, "clauses")
		var known accesses
		var tasks []*task
		got, want := ancestry{}, ancestry{}
		for number, named := range clauses {
			var conflicting []*task
			for earlier, other := range clauses[:number] {
				if named.conflictsWith(other) {
					conflicting = append(conflicting, tasks[earlier])
				}
			}
			added := &task{}
			tasks = append(tasks, added)
			want.add(added, conflicting)
			got.add(added, known.followedBy(named.address, named.access))
			known.add(named.address, named.access, added)
			if !maps.Equal(got[added], want[added]) {
				t.Fatalf("task %d follows %d others, want %d", number, len(got[added]), len(want[added]))
			}
		}
	})
}

// archivedJob is what an archive says of one.
type archivedJob struct {
	tasks, length uint64
}

// jobsOfOneThread converts tasks of some lengths, each of which runs as soon as it is made.
func jobsOfOneThread(t *testing.T, lengths []int64) (jobs []archivedJob) {
	const team = 1
	now := int64(2000)
	records := []spool.Record{at(now, spool.Fork, 1, team, 0, 0), at(now, spool.TeamBegin, team)}
	for number, length := range lengths {
		name := uint64(number + 1)
		records = append(records, at(now, spool.TaskMade, name, 0, 0, 0), at(now, spool.TaskRun, name), at(now+length, spool.TaskComplete))
		now += length
	}
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 1), append(records, at(now, spool.TeamDone, team), at(now, spool.Join))...)

	archive := convertSpool(t, folder)
	reader, err := archive.Events(archive.Locations[0], nil)
	check(t, err)
	var began, tasks uint64
	for reader.Next() {
		switch event := reader.Event(); {
		case event.Kind == otf2.TaskSwitch:
			began = event.Time
			tasks = 1
		case event.Kind == otf2.ParameterValue && event.Parameter == otf2.MergedTasks:
			tasks = event.Serial
		case event.Kind == otf2.TaskComplete:
			jobs = append(jobs, archivedJob{tasks: tasks, length: event.Time - began})
		}
	}
	check(t, reader.Close())
	return jobs
}

func TestMergingKeepsTheWorkAndTheLongTasks(t *testing.T) {
	const (
		count     = 20_000
		longEvery = 1000
		tiny      = 2000
		long      = 5_000_000
	)
	lengths := make([]int64, count)
	for number := range lengths {
		lengths[number] = tiny
		if number%longEvery == 0 {
			lengths[number] = long
		}
	}

	jobs := jobsOfOneThread(t, lengths)
	var all archivedJob
	longJobs := 0
	for _, found := range jobs {
		all.tasks += found.tasks
		all.length += found.length
		if found == (archivedJob{tasks: 1, length: long}) {
			longJobs++
		}
	}
	const longTasks = count / longEvery
	want := archivedJob{tasks: count, length: longTasks*long + (count-longTasks)*tiny}
	if all != want || longJobs != longTasks || len(jobs) > count/10 {
		t.Errorf("%d jobs have %+v and %d long tasks alone, want under %d with %+v and %d",
			len(jobs), all, longJobs, count/10, want, longTasks)
	}
}
