package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

// loopsProgram runs "serial" on its first thread before each loop. Of a loop's jobs, the even ones are "even" and the others "odd".
type loopsProgram struct {
	threads int
	serial  float64
	loops   [][]float64
}

var jobTypes = [2]string{"even", "odd"}

// length deals each job to the thread that is free first.
func (p loopsProgram) length(shares map[string]float64) (total float64) {
	for _, jobs := range p.loops {
		free := make([]float64, p.threads)
		for i, time := range jobs {
			free[slices.Index(free, slices.Min(free))] += time * (1 - shares[jobTypes[i%2]])
		}
		total += p.serial*(1-shares["serial"]) + slices.Max(free)
	}
	return total
}

// bound is the work of each loop spread evenly, or its longest job.
func (p loopsProgram) bound(shares map[string]float64) (total float64) {
	for _, jobs := range p.loops {
		var sum, longest float64
		for i, time := range jobs {
			time *= 1 - shares[jobTypes[i%2]]
			sum += time
			longest = max(longest, time)
		}
		total += p.serial*(1-shares["serial"]) + max(longest, sum/float64(p.threads))
	}
	return total
}

// file is the unchanged run as a graph file.
func (p loopsProgram) file() string {
	var tasks, edges, workers []string
	rank := 0
	task := func(id, kind string, thread int, time float64, use string, after ...string) string {
		tasks = append(tasks, fmt.Sprintf(`{"id": %q, "type": %q, "processor": "t%d", "duration": %v%s}`, id, kind, thread, time, use))
		for _, from := range after {
			edges = append(edges, fmt.Sprintf(`{"from": %q, "to": %q, "kind": "job"}`, from, id))
		}
		return id
	}
	takes := func() string {
		rank++
		return fmt.Sprintf(`, "takes": ["team"], "claim": {"dealt": true, "rank": %d}`, rank)
	}
	const gives = `, "gives": ["team"]`

	var joined []string
	for loop, jobs := range p.loops {
		fork := task(fmt.Sprint("fork", loop), "serial", 0, p.serial, "", joined...)
		for thread := range p.threads {
			task(fmt.Sprint("arrive", loop, "_", thread), "serial", thread, 0, gives, fork)
		}
		joined = nil
		free := make([]float64, p.threads)
		for i, time := range jobs {
			thread := slices.Index(free, slices.Min(free))
			free[thread] += time
			joined = append(joined, task(fmt.Sprint("job", loop, "_", i), jobTypes[i%2], thread, time, takes()+gives, fork))
		}
		for thread := range p.threads {
			arrival := fmt.Sprint("arrive", loop, "_", thread)
			joined = append(joined, task(fmt.Sprint("leave", loop, "_", thread), "serial", thread, 0, takes(), arrival))
		}
	}
	task("end", "serial", 0, 0, "", joined...)

	for thread := range p.threads {
		workers = append(workers, fmt.Sprintf(`"t%d"`, thread))
	}
	return fmt.Sprintf(`{"pathtune": 2, "resources": {"team": 0}, "queues": [{"resource": "team", "kind": "threads", "workers": [%s]}],
		"tasks": [%s], "edges": [%s]}`, strings.Join(workers, ","), strings.Join(tasks, ",\n"), strings.Join(edges, ",\n"))
}

func TestACrewDealsItsJobsAnewAndIsBoundedPhaseByPhase(t *testing.T) {
	seconds := rapid.Map(rapid.IntRange(1, 9), func(n int) float64 { return float64(n) })
	share := rapid.Map(rapid.IntRange(0, 9), func(n int) float64 { return float64(n) / 10 })
	testenv.Check(t, 60, func(r *rapid.T) {
		program := loopsProgram{
			threads: rapid.IntRange(2, 4).Draw(r, "threads"),
			serial:  seconds.Draw(r, "serial"),
			loops:   rapid.SliceOfN(rapid.SliceOfN(seconds, 2, 12), 1, 4).Draw(r, "loops"),
		}
		shares := map[string]float64{"serial": share.Draw(r, "serial"), "even": share.Draw(r, "even"), "odd": share.Draw(r, "odd")}
		model := modelOf(writtenAndRead(t, readText(t, "loops.json", program.file())))
		x := sharesOf(model, shares)

		want := program.length(shares)
		if got := model.Makespan(x); !isClose(got, want) {
			r.Fatalf("the makespan is %v, want %v", got, want)
		}
		if got := sweep(model.Freeze(x), x); !isClose(got, want) {
			r.Fatalf("the frozen order takes %v, want %v", got, want)
		}
		if got := sweep(model.Relax(x), x); !isClose(got, program.bound(shares)) {
			r.Fatalf("the bound is %v, want %v", got, program.bound(shares))
		}
	})
}
