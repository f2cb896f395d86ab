package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// This file and divide_lines.go have a function for each value of By.
// Each adds the types, and says which of them each piece of work has.

// addType returns the number of a new type, as a key.
func (ts *Types) addType(origin typeOrigin) graph.Key {
	ts.origins = append(ts.origins, origin)
	return graph.Key(len(ts.origins) - 1)
}

// divideByFunction gives type k to function k.
func (ts *Types) divideByFunction() {
	calls := ts.graph.Calls()
	for function := range calls.Functions {
		ts.addType(typeOrigin{function: int32(function)})
	}

	ts.keys = ts.graph.work().Key
	ts.typeOfKey = make([]int32, graph.KeyCount(len(calls.Sites)))
	for key := range ts.typeOfKey {
		site := graph.Key(key).Site()
		ts.typeOfKey[key] = int32(calls.Sites[site].Function)
	}
}

// divideBySegment counts the stretches of each call. A new call starts at segment 1, and a resumed one goes on to the next.
func (ts *Types) divideBySegment() {
	g := ts.graph
	calls := g.Calls()
	work := g.work()
	ts.keys = make([]graph.Key, len(work.Key))

	callOf := calls.callsOfSites()
	type call struct{ processor, site int32 }
	latest := map[call]segmentInHand{}
	typesOf := make([][]graph.Key, len(calls.Functions)) // by function, in order of segment

	for t := range g.Tasks() {
		for entry, end := work.Entries(int32(t)); entry < end; entry++ {
			key := work.Key[entry]
			function := calls.Sites[key.Site()].Function
			origin := typeOrigin{function: int32(function)}

			earlierSegments := 0
			if calls.Functions[function].Kind == Code {
				current := call{processor: int32(g.Processor(t)), site: callOf[key.Site()]}
				segment := latest[current].next(t, key)
				latest[current] = segment
				earlierSegments = int(segment.number) - 1
				origin.segment = segment.number
			}

			if earlierSegments == len(typesOf[function]) {
				typesOf[function] = append(typesOf[function], ts.addType(origin))
			}
			ts.keys[entry] = typesOf[function][earlierSegments]
		}
	}
}

// segmentInHand is the latest piece of work of a call.
type segmentInHand struct {
	number int32
	task   Task
	site   int
}

// next takes a further piece. One at another site in the same task is another line of the same stretch.
func (s segmentInHand) next(task Task, key graph.Key) segmentInHand {
	next := segmentInHand{number: 1, task: task, site: key.Site()}
	if task == s.task && next.site != s.site {
		next.number = s.number
	} else if key.IsResumed() {
		next.number = s.number + 1
	}
	return next
}

// callsOfSites returns equal numbers for the sites of one call: its lines, and the libraries that it is charged with.
func (c CallTree) callsOfSites() []int32 {
	type call struct{ caller, function int }
	firstSite := map[call]int32{}
	callOf := make([]int32, len(c.Sites))
	for i, site := range c.Sites {
		own := call{caller: site.Caller, function: site.Function}
		if frame := c.chargedFrame(i); frame != None {
			own.caller = c.Sites[frame].Caller
		}
		if _, isKnown := firstSite[own]; !isKnown {
			firstSite[own] = int32(i)
		}
		callOf[i] = firstSite[own]
	}
	return callOf
}

// divideByTask gives a type to each function that is not Code, and then one to each task that has any Code.
func (ts *Types) divideByTask() {
	g := ts.graph
	calls := g.Calls()
	work := g.work()
	ts.keys = make([]graph.Key, len(work.Key))

	untunableType := make([]graph.Key, len(calls.Functions))
	for index, function := range calls.Functions {
		if function.Kind != Code {
			untunableType[index] = ts.addType(typeOrigin{function: int32(index)})
		}
	}

	const noCodeYet = -1.0
	for t := range g.Tasks() {
		var taskType graph.Key
		longest := noCodeYet

		for entry, end := work.Entries(int32(t)); entry < end; entry++ {
			function := calls.Sites[work.Key[entry].Site()].Function
			if calls.Functions[function].Kind != Code {
				ts.keys[entry] = untunableType[function]
				continue
			}

			if longest == noCodeYet {
				taskType = ts.addType(typeOrigin{task: t})
			}
			if work.Time[entry] > longest {
				longest = work.Time[entry]
				ts.origins[taskType].function = int32(function)
			}
			ts.keys[entry] = taskType
		}
	}
}
