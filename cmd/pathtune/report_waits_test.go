package main

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// sweptTask is one of a graph file, with the times that follow from its edges.
type sweptTask struct {
	ID, Processor string
	Work          map[string]float64
	Split         []struct {
		Call int
		Time float64
	}

	start, finish float64
	// previous is on its processor. last is the one that it waits for last, and is no meeting point.
	previous, last *sweptTask
	pieces         []sweptPiece
}

type sweptPiece struct {
	function      string
	start, finish float64
}

// sweptGraph takes some shares off the functions of a run, and works out its times from the graph file alone.
func sweptGraph(t *testing.T, input string, shares map[string]float64) []*sweptTask {
	var file struct {
		Calls []struct{ Function string }
		Tasks []*sweptTask
		Edges []struct{ From, To string }
	}
	decode(t, output(t, "export", input, "--to", "json"), &file)
	sources := map[string][]string{}
	for _, edge := range file.Edges {
		sources[edge.To] = append(sources[edge.To], edge.From)
	}

	byID := map[string]*sweptTask{}
	lastOn := map[string]*sweptTask{}
	for _, task := range file.Tasks {
		if task.Processor != "" {
			task.previous = lastOn[task.Processor]
			lastOn[task.Processor] = task
		}
		task.last = task.previous
		for _, id := range sources[task.ID] {
			if task.last == nil || byID[id].finish > task.last.finish {
				task.last = byID[id]
			}
		}
		for task.last != nil && task.last.Processor == "" {
			task.last = task.last.last
		}
		if task.last != nil {
			task.start = task.last.finish
		}

		task.finish = task.start
		for _, part := range task.Split {
			function := file.Calls[part.Call].Function
			task.pieces = append(task.pieces, sweptPiece{function, task.finish, task.finish + part.Time*(1-shares[function])})
			task.finish = task.pieces[len(task.pieces)-1].finish
		}
		byID[task.ID] = task
	}
	return file.Tasks
}

// timeIn returns how long a task and those before it on its processor run a function within a stretch of time.
func (task *sweptTask) timeIn(function string, from, to float64) (time float64) {
	for ; task != nil && task.finish > from; task = task.previous {
		for _, piece := range task.pieces {
			if piece.function == function {
				time += max(0, min(piece.finish, to)-max(piece.start, from))
			}
		}
	}
	return time
}

type pageTimeline struct {
	Length float64
	Names  []string
	Panels []struct {
		Rows  []string
		Waits struct {
			Row, Waiter, Cause, Origin, Sender []int
			Start, Duration                    []float64
		}
	}
}

func timelineIn(t *testing.T, page string) (timeline pageTimeline) {
	_, figure, _ := strings.Cut(page, `<figure class="timeline`)
	decode(t, regexp.MustCompile(`<script type="application/json">(.*?)</script>`).FindStringSubmatch(figure)[1], &timeline)
	return timeline
}

func TestEveryWaitOfClimateHasTheCauseThatItsGraphGives(t *testing.T) {
	input := testenv.Data("climate")
	timeline := timelineIn(t, output(t, "report", input, "-o", "-"))
	plan := map[string]float64{"ocean_solve": 0.3, "sea_ice": 0.3, "radiation": 0.3}
	for i, shares := range []map[string]float64{nil, plan} {
		panel := timeline.Panels[i]
		waits := panel.Waits
		checked := 0
		for _, task := range sweptGraph(t, input, shares) {
			if task.previous == nil || task.start-task.previous.finish < 1e-8 {
				continue
			}
			from, to := task.previous.finish, task.start
			wait := slices.IndexFunc(numbersUpTo(len(waits.Row)), func(w int) bool {
				isOfLength := math.Abs(waits.Duration[w]*timeline.Length-(to-from)) < 1e-5*(to-from)
				return panel.Rows[waits.Row[w]] == task.Processor && math.Abs(waits.Start[w]*timeline.Length-from) < 1e-6 && isOfLength
			})
			if wait < 0 {
				t.Fatalf("panel %d lacks the wait from %v to %v before %s", i, from, to, task.ID)
			}
			checked++

			call, sender := timeline.Names[waits.Waiter[wait]], panel.Rows[waits.Sender[wait]]
			if call != task.pieces[0].function || sender != task.last.Processor {
				t.Errorf("%s waits in %s for %s, not in %s for %s", task.ID, task.pieces[0].function, task.last.ID, call, sender)
			}
			cause, origin := timeline.Names[waits.Cause[wait]], panel.Rows[waits.Origin[wait]]
			if possible := possibleCauses(task); !slices.Contains(possible, cause+" on "+origin) {
				t.Errorf("panel %d: %s waits for %s on %s, and not for one of %q", i, task.ID, cause, origin, possible)
			}
		}
		if checked != len(waits.Row) || checked < 300 {
			t.Errorf("panel %d has %d waits, and the graph %d", i, len(waits.Row), checked)
		}
	}
}

func numbersUpTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// possibleCauses follows climate.c. Where the sender runs code that the waiting rank has not just run itself,
// it is the function that runs longest meanwhile. Ranks that run the same code left their last call together,
// so there it may be the one in which the sender lost most time.
func possibleCauses(task *sweptTask) (possible []string) {
	from, to := task.previous.finish, task.start
	sender := task.last
	meanwhile := func(function string) float64 { return sender.timeIn(function, from, to) }
	functions := []string{"ocean_solve", "sea_ice", "regrid", "radiation", "advection"}
	longest := slices.MaxFunc(functions, func(a, b string) int { return int(math.Copysign(1, meanwhile(a)-meanwhile(b))) })

	switch {
	case meanwhile(longest) < (to-from)/2: // The sender is in MPI or is waiting too, so the cause lies further along the chain.
		for earlier := sender; earlier != nil && earlier.finish > from-0.06; earlier = earlier.last {
			for _, piece := range earlier.pieces {
				possible = append(possible, piece.function+" on "+earlier.Processor)
			}
		}
		return possible
	case task.previous.Work[longest] == 0:
		return []string{longest + " on " + sender.Processor}
	}

	excess := func(function string) float64 {
		return sender.timeIn(function, sender.start, to) - task.previous.timeIn(function, task.previous.start, from)
	}
	if excess(longest) >= meanwhile(longest)/2 {
		return []string{longest + " on " + sender.Processor}
	}
	most := slices.MaxFunc(functions, func(a, b string) int { return int(math.Copysign(1, excess(a)-excess(b))) })
	return []string{most + " on " + sender.Processor}
}
