package distributed

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/trace"
)

// joinWarnings has one for each code, with the words of the stretch that counts most.
func joinWarnings(replies []reply) (joined []trace.Warning) {
	var codes []string
	byCode := map[string][]trace.Warning{}
	for _, each := range replies {
		for _, w := range each.Summary.Warnings {
			if byCode[w.Code] == nil {
				codes = append(codes, w.Code)
			}
			byCode[w.Code] = append(byCode[w.Code], w)
		}
	}

	for _, code := range codes {
		all := byCode[code]
		isOther := func(w trace.Warning) bool { return w != all[0] }
		if len(all) == len(replies) && !slices.ContainsFunc(all, isOther) { // It is about the whole archive.
			joined = append(joined, all[0])
			continue
		}
		largest := slices.MaxFunc(all, func(a, b trace.Warning) int { return a.Count - b.Count })
		sum := trace.Warning{Code: code, Message: fmt.Sprintf("in one of %d stretches, %s", len(replies), largest.Message)}
		for _, w := range all {
			sum.Count += w.Count
		}
		if len(all) > 1 {
			sum.Message += fmt.Sprintf("; %d more have the like", len(all)-1)
		}
		joined = append(joined, sum)
	}
	return joined
}

func joinCPUTimes(replies []reply) (joined []trace.CPUTime) {
	indexOf := map[string]int{}
	for _, each := range replies {
		for _, part := range each.Summary.CPUTimes {
			if _, isKnown := indexOf[part.Processor]; !isKnown {
				indexOf[part.Processor] = len(joined)
				joined = append(joined, trace.CPUTime{Processor: part.Processor})
			}
			sum := &joined[indexOf[part.Processor]]
			sum.Wall += part.Wall
			sum.CPU += part.CPU
			sum.Code += part.Code
			sum.Queued += part.Queued
			sum.Blocked += part.Blocked
		}
	}
	return joined
}
